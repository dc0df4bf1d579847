#include "ui/model/album.hpp"

#include <QFileInfo>
#include <algorithm>

#include "core/errors.hpp"
#include "core/files/list_images.hpp"
#include "core/view/picture.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

QString Album::Entry::name() const { return nameOfPage(path, page + 1, pages, position); }

Page Album::Entry::read() const {
  if (!pasted) return ImageFile(pathOf(path)).read(page);
  return {{pasted.size(), pasted.type, pasted.channels, {}, {}}, pasted};
}

Album::Album() {
  connect(&loader_, &Worker::failed, this, &Album::failed);
  // A program that is saving writes several times.
  constexpr int kQuietMilliseconds = 200;
  reloadTimer_.setSingleShot(true);
  reloadTimer_.setInterval(kQuietMilliseconds);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &reloadTimer_, qOverload<>(&QTimer::start));
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, &reloadTimer_,
          qOverload<>(&QTimer::start));
  connect(&reloadTimer_, &QTimer::timeout, this, &Album::reloadIfChanged);
}

/// What some paths hold, and what went wrong with them.
struct Album::Findings {
  std::vector<Entry> entries;
  QStringList opened;
  QStringList errors;
  QString withRecipe;

  void addFile(const std::filesystem::path& path, bool lookForRecipe) try {
    ImageFile file(path);
    for (int page = 0; page < file.pageCount(); ++page)
      entries.push_back({qPath(path), page, file.pageCount(), file.positionOf(page)});
    if (lookForRecipe && file.embeddedRecipe()) withRecipe = qPath(path);
  } catch (const FileError& error) {
    errors << sentence(error.what());
  }

  void add(const QFileInfo& place, bool alone) try {
    const std::size_t before = entries.size();
    const std::filesystem::path whole = pathOf(place.absoluteFilePath());
    for (const auto& path : place.isDir() ? imagesIn(whole) : std::vector{whole})
      addFile(path, alone && !place.isDir());
    if (entries.size() > before) opened << place.absoluteFilePath();
  } catch (const FileError& error) {
    errors << sentence(error.what());
  }
};

void Album::add(const QStringList& paths) {
  loader_.runErrand([this, paths]() -> Worker::Delivery {
    Findings found;
    for (const QString& path : paths) found.add(QFileInfo(path), paths.size() == 1);
    return [this, found] {
      append(found.entries);
      for (const QString& path : found.opened) Q_EMIT opened(path);
      if (!found.withRecipe.isEmpty()) Q_EMIT recipeFound(found.withRecipe);
      const QStringList& errors = found.errors;
      if (errors.size() == 1) Q_EMIT failed(errors.front());
      if (errors.size() > 1)
        Q_EMIT failed(
            tr("%1 files could not be opened. %2").arg(errors.size()).arg(errors.front()));
    };
  });
}

void Album::add(const QImage& pixels, const QString& name) {
  loader_.runErrand([this, pixels, name]() -> Worker::Delivery {
    return [this, name, image = imageOf(pixels)] { add(image, name); };
  });
}

int Album::add(const Image& pixels, const QString& name) { return addEntry(name, pixels, {}); }

int Album::add(const Pattern& pattern) {
  return addEntry(qText(pattern.name()), pattern.render(), pattern);
}

int Album::addFirstPage(const QString& path) { return addEntry(path, {}, {}); }

int Album::addEntry(const QString& path, const Image& pixels,
                    const std::optional<Pattern>& pattern) {
  const int id = ++lastId_;
  beginInsertRows({}, rowCount(), rowCount());
  Entry& entry = entries_.emplace_back();
  std::tie(entry.path, entry.pasted, entry.pattern, entry.id) = std::tie(path, pixels, pattern, id);
  endInsertRows();
  load(rowCount() - 1);
  return id;
}

void Album::replacePixels(int id, const Image& pixels, bool passing) {
  const int row = rowWithId(id);
  if (row < 0) return;
  Entry& entry = entries_[row];
  entry.pasted = pixels;
  if (!passing) renewThumbnail(row);
  if (row == current_)
    adopt(entry, passing ? Source::passing(pixels) : Source(pixels), entry.read().info, {});
}

void Album::setPattern(const Pattern& pattern) {
  if (current_ < 0 || !entries_[current_].pattern) return;
  entries_[current_].pattern = pattern;
  replacePixels(currentId(), pattern.render(), false);
}

void Album::append(const std::vector<Entry>& found) {
  if (found.empty()) return;
  QHash<std::pair<QString, int>, int> rows;
  for (int row = 0; row < rowCount(); ++row) rows[{entries_[row].path, entries_[row].page}] = row;
  std::vector<Entry> fresh;
  for (const Entry& entry : found) {
    if (!entry.pasted && rows.contains({entry.path, entry.page})) continue;
    rows[{entry.path, entry.page}] = rowCount() + static_cast<int>(fresh.size());
    fresh.emplace_back(entry).id = ++lastId_;
  }
  if (!fresh.empty()) {
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(fresh.size()) - 1);
    entries_.insert(entries_.end(), fresh.begin(), fresh.end());
    endInsertRows();
  }
  load(rows[{found.front().path, found.front().page}]);
}

void Album::show(int row) {
  if (row != current_ && row >= 0 && row < rowCount()) load(row);
}

void Album::show(const QString& path, int page) {
  const auto found = std::ranges::find_if(
      entries_, [&](const Entry& entry) { return entry.path == path && entry.page == page; });
  show(static_cast<int>(found - entries_.begin()));
}

void Album::setReference(const QString& path) {
  if (current_ < 0) return;
  const Entry& own = entries_[current_];
  for (Entry& entry : entries_) {
    if (own.pasted ? entry.id == own.id : entry.path == own.path) entry.reference = path;
  }
  load(current_);
}

void Album::setPixelSize(const std::optional<PixelSize>& size) {
  typedPixelSize_ = size;
  if (current_ >= 0) load(current_);
}

void Album::load(int row) {
  setCurrent(row);
  const Entry entry = entries_[row];
  if (entry.pasted && entry.reference.isEmpty())
    return adopt(entry, Source(entry.pasted), entry.read().info, {});
  loader_.post(0, [this, entry]() -> Worker::Delivery {
    const QDateTime version = entry.pasted ? QDateTime() : QFileInfo(entry.path).lastModified();
    Page page;
    try {
      page = entry.read();
      const Source source(page.image, entry.reference.isEmpty()
                                          ? Image()
                                          : readReference(pathOf(entry.reference), entry.page));
      return [=, this] { adopt(entry, source, page.info, version); };
    } catch (const std::runtime_error& error) {
      return [=, this, message = sentence(error.what())] {
        if (entry.id != currentId()) return;
        if (!page.image) return refuse(entry.id, version, message);
        // Only the reference is at fault.
        entries_[current_].reference.clear();
        adopt(entry, Source(page.image), page.info, version);
        Q_EMIT failed(message);
      };
    }
  });
}

void Album::adopt(const Entry& entry, const Source& source, const PageInfo& info,
                  const QDateTime& version) {
  if (entry.id != currentId()) return;
  QString stem = QFileInfo(entry.path).completeBaseName();
  if (entry.pages > 1) stem += QString(".p%1").arg(entry.page + 1, 3, 10, QChar('0'));
  loaded_ = {source, info,       entry.name(),  entry.pasted ? QString() : entry.path,
             stem,   entry.page, entry.pattern, entry.id};
  if (typedPixelSize_) loaded_.info.pixelSize = typedPixelSize_;
  loadedVersion_ = version;
  watchLoaded();
  Q_EMIT loadedChanged();
}

/// What was on show stays. A page that cannot be read leaves, unless it is that one.
void Album::refuse(int id, const QDateTime& version, const QString& message) {
  if (id == loaded_.id) loadedVersion_ = version;
  if (id != loaded_.id) closeCurrent();
  Q_EMIT failed(message);
}

void Album::renewThumbnail(int row) {
  entries_[row].thumbnailAsked = false;
  Q_EMIT dataChanged(index(row), index(row));
}

void Album::close(int row) {
  if (row < 0) return;
  const int wanted = currentId();
  current_ = -1;
  beginRemoveRows({}, row, row);
  entries_.erase(entries_.begin() + row);
  endRemoveRows();
  if (const int kept = rowWithId(wanted); kept >= 0) return setCurrent(kept);
  if (const int shown = rowWithId(loaded_.id); shown >= 0) return setCurrent(shown);
  loaded_ = {};
  watchLoaded();
  Q_EMIT loadedChanged();
  entries_.empty() ? setCurrent(-1) : load(std::min(row, rowCount() - 1));
}

void Album::needThumbnail(int row) {
  if (std::exchange(entries_[row].thumbnailAsked, true)) return;
  // The newest request goes first, since that row is the likeliest to be in view still.
  thumbnails_.post(-++lastId_, [this, entry = entries_[row]]() -> Worker::Delivery {
    const Image image = entry.read().image;
    Picture picture({Kind::Source, image}, image.size(), *thumbnailBackend_);
    const QImage thumbnail =
        qImageOf(picture.render(*thumbnailBackend_, zoomToFit(image.size(), kThumbnail))).copy();
    return [this, id = entry.id, thumbnail] {
      const int at = rowWithId(id);
      if (at < 0) return;
      entries_[at].thumbnail = thumbnail;
      Q_EMIT dataChanged(index(at), index(at));
    };
  });
}

QStringList Album::paths() const {
  QStringList all;
  for (const Entry& entry : entries_) {
    if (!entry.pasted && (all.isEmpty() || all.back() != entry.path)) all << entry.path;
  }
  return all;
}

std::map<std::filesystem::path, std::filesystem::path> Album::references() const {
  std::map<std::filesystem::path, std::filesystem::path> all;
  for (const Entry& entry : entries_) {
    if (!entry.reference.isEmpty()) all[pathOf(entry.path)] = pathOf(entry.reference);
  }
  return all;
}

int Album::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant Album::data(const QModelIndex& index, int role) const {
  const Entry& entry = entries_.at(index.row());
  if (role == Qt::DisplayRole) return entry.name();
  if (role == Qt::ToolTipRole) return asToolTip(entry.path);
  return role == Qt::DecorationRole ? QVariant(entry.thumbnail) : QVariant();
}

int Album::rowWithId(int id) const {
  const auto found =
      std::ranges::find_if(entries_, [id](const Entry& entry) { return entry.id == id; });
  return found == entries_.end() ? -1 : static_cast<int>(found - entries_.begin());
}

void Album::setCurrent(int row) {
  current_ = row;
  Q_EMIT currentChanged(row);
}

void Album::watchLoaded() {
  if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
    watcher_.removePaths(watched);
  // The folder too, since many programs save by replacing the file.
  if (!loaded_.path.isEmpty())
    watcher_.addPaths({loaded_.path, QFileInfo(loaded_.path).absolutePath()});
}

void Album::reloadIfChanged() {
  const QFileInfo file(loaded_.path);
  if (current_ < 0 || entries_[current_].id != loaded_.id || !file.exists() ||
      file.lastModified() == loadedVersion_)
    return;
  watchLoaded();
  renewThumbnail(current_);
  load(current_);
}

}  // namespace limen::ui

#pragma once

#include <QAbstractListModel>
#include <QDateTime>
#include <QFileSystemWatcher>
#include <QImage>
#include <QTimer>
#include <map>
#include <vector>

#include "core/engine/engine.hpp"
#include "core/files/image_file.hpp"
#include "core/lessons/pattern.hpp"
#include "ui/model/worker.hpp"

namespace limen::ui {

/// The image on show.
struct Loaded {
  Source source;
  PageInfo info;
  QString name;
  QString path;  ///< Empty for pasted pixels.
  QString stem;  ///< For the names of exports.
  int page = 0;
  /// What the pixels were made from, if anything.
  std::optional<Pattern> pattern{};
  int id = 0;  ///< Of its entry.
};

/// Every page that has been opened, one of which is loaded. Files are read on other threads.
class Album : public QAbstractListModel {
  Q_OBJECT

 public:
  Album();

  /// Files and folders. Shows the first.
  void add(const QStringList& paths);
  void add(const QImage& pixels, const QString& name);
  /// These three show the new entry, and return its id.
  int add(const Image& pixels, const QString& name);
  int add(const Pattern& pattern);
  int addFirstPage(const QString& path);
  /// Gives an entry other pixels. See Source::passing.
  void replacePixels(int id, const Image& pixels, bool passing);
  /// For the current entry.
  void setPattern(const Pattern& pattern);
  void show(int row);
  /// A page of a file, if it is open. Pages count from 0.
  void show(const QString& path, int page);
  void close(int row);
  void closeCurrent() { close(current_); }
  /// What all pages of the current file are scored against.
  void setReference(const QString& path);
  /// For every image, in place of its own.
  void setPixelSize(const std::optional<PixelSize>& size);
  const std::optional<PixelSize>& typedPixelSize() const { return typedPixelSize_; }
  /// Thumbnails are made only for rows that come into view.
  void needThumbnail(int row);

  /// -1 while it is empty.
  int current() const { return current_; }
  int currentId() const { return current_ < 0 ? 0 : entries_[current_].id; }
  /// -1 if it has been closed.
  int rowWithId(int id) const;
  /// Without a source until a page has loaded.
  const Loaded& loaded() const { return loaded_; }
  QStringList paths() const;
  /// Of the files that have one.
  std::map<std::filesystem::path, std::filesystem::path> references() const;
  bool busy() const { return loader_.busy() || reloadTimer_.isActive(); }

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

  static constexpr Size kThumbnail{160, 112};

 Q_SIGNALS:
  void currentChanged(int row);
  void loadedChanged();
  void opened(const QString& path);
  /// The file just opened carries the recipe that made it.
  void recipeFound(const QString& path);
  void failed(const QString& message);

 private:
  struct Entry {
    QString path;  ///< Or just a name, for pixels that came without a file.
    int page = 0;
    int pages = 1;
    Position position{};
    QString reference{};
    Image pasted{};
    std::optional<Pattern> pattern{};
    int id = 0;
    QImage thumbnail{};
    bool thumbnailAsked = false;

    QString name() const;
    Page read() const;
  };

  struct Findings;

  void append(const std::vector<Entry>& found);
  int addEntry(const QString& path, const Image& pixels, const std::optional<Pattern>& pattern);
  void load(int row);
  void adopt(const Entry& entry, const Source& source, const PageInfo& info,
             const QDateTime& version);
  void refuse(int id, const QDateTime& version, const QString& message);
  void renewThumbnail(int row);
  void setCurrent(int row);
  void watchLoaded();
  void reloadIfChanged();

  std::vector<Entry> entries_;
  int current_ = -1;
  int lastId_ = 0;
  Loaded loaded_;
  std::optional<PixelSize> typedPixelSize_;
  QFileSystemWatcher watcher_;
  QTimer reloadTimer_;
  QDateTime loadedVersion_;
  std::unique_ptr<Backend> thumbnailBackend_ = makeCpuBackend(1);
  Worker loader_;
  Worker thumbnails_;
};

}  // namespace limen::ui

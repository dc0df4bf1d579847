#include "ui/model/batch_model.hpp"

#include "core/batch/earlier_results.hpp"
#include "core/batch/outliers.hpp"
#include "core/view/picture.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

/// Objects show as outlines on their source, and other results by themselves.
QImage thumbnailOf(const PageOutcome& page, const std::filesystem::path& output, Kind kind) {
  const auto backend = makeCpuBackend(1);
  const Size extent = page.info.size;
  const Image image = ImageFile(output).read(0).image;
  const bool outlines = kind == Kind::Labels && image.size() == extent;
  Picture result({kind, image}, image.size(), *backend);
  const double zoom = zoomToFit(image.size(), BatchModel::kThumbnail);
  if (!outlines) return qImageOf(result.render(*backend, zoom)).copy();
  Picture source({Kind::Source, ImageFile(page.input).read(page.page - 1).image}, extent, *backend);
  const Size size = zoomed(extent, zoom);
  Pane pane = source.pane(*backend, {0, 0, size.width, size.height}, {0, 0, zoom});
  result.mark(*backend, pane, {0, 0, zoom}, {0, HUGE_VAL}, kMarkColour);
  return qImageOf(backend->compose({size, kOpaque, {pane}})).copy();
}

}  // namespace

void BatchModel::start(const BatchJob& job) {
  beginResetModel();
  job_ = job;
  pages_.clear();
  rows_.clear();
  thumbnails_.clear();
  endResetModel();
  running_ = true;
  ++runs_;
  thread_ = std::jthread([this, job](const std::stop_token& stop) {
    const auto onWindow = [this](const auto& work) { QMetaObject::invokeMethod(this, work); };
    QString message;
    try {
      const auto report = [&](PageOutcome page, Progress progress) {
        page.objectRows = {};
        onWindow([=, this] { add(page, progress); });
      };
      const BatchSummary summary = runBatch(job, report, [&] { return stop.stop_requested(); });
      message = summary.stopped ? tr("Cancelled after %1. Running again does the rest.")
                                      .arg(summary.done + summary.kept)
                                : tr("%1 done, %2 failed. The results are in %3")
                                      .arg(summary.done + summary.kept)
                                      .arg(summary.failed)
                                      .arg(qPath(job.folder));
      for (const std::string& remark : summary.remarks) message += ' ' + qText(remark);
    } catch (const WouldReplace&) {
      onWindow([this] { Q_EMIT wouldReplace(); });
    } catch (const std::exception&) {
      message = sentence(describeCurrentException());
    }
    onWindow([=, this] { end(message); });
  });
}

void BatchModel::add(PageOutcome page, Progress progress) {
  beginInsertRows({}, rowCount(), rowCount());
  Row& row = rows_.emplace_back(Row{pages_.size(), {}});
  if (!page.notices.empty()) row = {row.page, qText(page.notices.front()), 2};
  if (!page.error.empty()) row = {row.page, sentence(page.error), 3};
  pages_.push_back(std::move(page));
  endInsertRows();
  Q_EMIT progressed(progress);
}

void BatchModel::end(const QString& message) {
  beginResetModel();
  const auto outliers = outliersAmong(pages_);
  for (Row& row : rows_) {
    if (const PageOutcome::Number* odd = outliers[row.page]; odd != nullptr && row.urgency == 0)
      row = {row.page,
             tr("Unlike the others: %1 %2").arg(qText(odd->key), figureText(odd->value, odd->word)),
             1};
  }
  std::ranges::stable_sort(rows_, std::greater(), &Row::urgency);
  endResetModel();
  running_ = false;
  Q_EMIT ended(message);
}

void BatchModel::needThumbnail(int row) {
  const PageOutcome& page = pageAt(row);
  const std::size_t key = rows_[row].page;
  if (page.outputs.empty() || thumbnails_.contains(key)) return;
  thumbnails_.insert(key, new QImage);
  const Kind kind = job_.recipe.kindOf(job_.recipe.portsNamed(job_.recipe.results).front());
  thumbnailer_.post(-++thumbnailsAsked_,
                    [=, this, output = job_.folder / page.outputs.front().name,
                     run = runs_]() -> Worker::Delivery {
                      return [=, this, thumbnail = thumbnailOf(page, output, kind)] {
                        if (run != runs_) return;
                        thumbnails_.insert(key, new QImage(thumbnail));
                        Q_EMIT dataChanged(index(0), index(rowCount() - 1), {Qt::DecorationRole});
                      };
                    });
}

int BatchModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant BatchModel::data(const QModelIndex& index, int role) const {
  const Row& row = rows_.at(index.row());
  const PageOutcome& page = pages_[row.page];
  switch (role) {
    case Qt::DisplayRole:
      return nameOfPage(qPath(page.input), page.page, page.pageCount, page.info.position);
    case Qt::DecorationRole:
      return thumbnails_.contains(row.page) ? *thumbnails_[row.page] : QImage();
    case Qt::ToolTipRole:
      return asToolTip(
          QStringList{qPath(page.input), summaryOf(page), row.concern}.join('\n').trimmed());
    case kSummary: return row.concern.isEmpty() ? summaryOf(page) : row.concern;
    case kNeedsLook: return row.urgency > 0;
    default: return {};
  }
}

/// The last stage's figures say most, so they come first.
QString BatchModel::summaryOf(const PageOutcome& page) const {
  QStringList parts;
  for (const Stage& stage : job_.recipe.stages) {
    QStringList own;
    for (const auto& [key, value, word] : page.figures) {
      if (key.starts_with(stage.id + '.'))
        own << qText(key).section('.', 1) + ' ' + figureText(value, word);
    }
    parts = own + parts;
  }
  return parts.join(", ");
}

}  // namespace limen::ui

#pragma once

#include <QAbstractListModel>
#include <QCache>
#include <QImage>
#include <thread>

#include "core/batch/batch.hpp"
#include "ui/model/worker.hpp"

namespace limen::ui {

/// Runs a batch on threads of its own, and lists its pages. When it ends, those that need a look
/// come first.
class BatchModel : public QAbstractListModel {
  Q_OBJECT

 public:
  enum Role : std::uint16_t { kSummary = Qt::UserRole, kNeedsLook };
  static constexpr Size kThumbnail{360, 240};

  using QAbstractListModel::QAbstractListModel;

  void start(const BatchJob& job);
  void cancel() { thread_.request_stop(); }
  bool running() const { return running_; }
  const BatchJob& job() const { return job_; }
  const PageOutcome& pageAt(int row) const { return pages_.at(rows_.at(row).page); }
  /// Thumbnails are made only for rows that come into view.
  void needThumbnail(int row);

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 Q_SIGNALS:
  void progressed(limen::Progress progress);
  void ended(const QString& message);
  /// The folder holds results of a different recipe.
  void wouldReplace();

 private:
  struct Row {
    std::size_t page;
    /// Why it needs a look, if it does.
    QString concern;
    int urgency = 0;
  };

  void add(PageOutcome page, Progress progress);
  void end(const QString& message);
  QString summaryOf(const PageOutcome& page) const;

  BatchJob job_;
  std::vector<PageOutcome> pages_;
  std::vector<Row> rows_;
  bool running_ = false;
  int runs_ = 0;
  int thumbnailsAsked_ = 0;
  QCache<std::size_t, QImage> thumbnails_{400};
  Worker thumbnailer_;
  std::jthread thread_;
};

}  // namespace limen::ui

#pragma once

#include <QTemporaryDir>
#include <QWidget>

#include "ui/panels/histogram_view.hpp"
#include "ui/viewer/viewer.hpp"

namespace limen::ui {

/// Asks where to, then writes on the worker's thread.
class Exporter : public QObject {
  Q_OBJECT

 public:
  enum class Form : std::uint8_t { Data, AsShown };

  Exporter(Session& session, Viewer& viewer, const HistogramView& histogram, QWidget* window);

  /// The stage on show, at full size.
  void exportStage(Form form);
  void exportAllStages(Form form);
  void exportObjects();
  void exportHistogram();
  void exportSheet();
  /// The act on show, or the pictures of a sweep or a comparison in turn.
  void exportAnimation();
  /// For the end of the selected stage's line, with values frozen at those for this image.
  void exportProgram();
  void copyView();
  void dragViewOut();

 private:
  /// One file's worth of work, with everything that it needs.
  struct Job;

  Job jobFor(const Shot& shot, Form form) const;
  bool wouldReplaceAnImage(const QString& path) const;

  Session& session_;
  Viewer& viewer_;
  const HistogramView& histogram_;
  QWidget* window_;
  std::optional<QTemporaryDir> dragged_;
};

}  // namespace limen::ui

#pragma once

#include <QLabel>
#include <QToolButton>

#include "ui/panels/histogram_view.hpp"

namespace limen::ui {

/// The histogram under a heading, with its switches.
class HistogramPanel : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramPanel(Session& session);

  HistogramView& view() { return *view_; }
  void toggleLogarithmic();
  /// Hands the levels on show back to the stage.
  void returnToAutomatic();

 private:
  void refresh();
  void adoptRegionsLevel();

  Session& session_;
  HistogramView* view_;
  QLabel* heading_;
  QToolButton* logarithmic_;
  QToolButton* automatic_;
  QToolButton* adopt_;
};

}  // namespace limen::ui

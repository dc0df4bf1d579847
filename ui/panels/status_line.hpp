#pragma once

#include <QLabel>
#include <QStatusBar>

#include "ui/model/probe.hpp"
#include "ui/viewer/viewer.hpp"

namespace limen::ui {

/// The probe, the zoom, the path that pixels take to the screen, and the time that they took.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(Session& session, const Probe& probe, const Viewer& viewer);

 private:
  void showPath(const Session& session, const Viewer& viewer);

  QLabel* path_;
};

}  // namespace limen::ui

#include "ui/panels/status_line.hpp"

#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {

StatusLine::StatusLine(Session& session, const Probe& probe, const Viewer& viewer)
    : path_(plainLabel({}, "status")) {
  setSizeGripEnabled(false);
  QLabel* reading = plainLabel({}, "status");
  QLabel* zoom = plainLabel({}, "status");
  QLabel* time = plainLabel({}, "status");
  reading->setObjectName("probe");
  reading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  path_->setObjectName("path");
  path_->setMinimumWidth(1);
  time->setToolTip(tr("The time taken to compute what is on show, from what was already known"));
  // Fixed, so that the window is not laid out again for every frame.
  for (QLabel* label : {zoom, time})
    label->setFixedSize(fontMetrics().horizontalAdvance(durationText(0)) + 16,
                        label->sizeHint().height());
  addWidget(reading, 1);
  for (QLabel* label : {zoom, path_, time}) addPermanentWidget(label);

  connect(&probe, &Probe::changed, this, [&probe, reading] {
    reading->setText(
        reading->fontMetrics().elidedText(probe.summary(), Qt::ElideRight, reading->width() - 16));
  });
  connect(&viewer, &Viewer::zoomChanged, this, [&viewer, zoom] {
    zoom->setText(viewer.cells().empty() ? "" : numberText(100 * viewer.zoom(), 2) + '%');
  });
  connect(&session, &Session::showingChanged, this,
          [&session, time] { time->setText(durationText(session.showing().milliseconds)); });
  connect(&viewer, &Viewer::pathChanged, this, [&, this] { showPath(session, viewer); });
  constexpr int kMessageMilliseconds = 6000;
  connect(&session, &Session::told, this,
          [this](const QString& message) { showMessage(message, kMessageMilliseconds); });
  showPath(session, viewer);
}

void StatusLine::showPath(const Session& session, const Viewer& viewer) {
  const QString reason = session.usesGpu() ? viewer.whyNoInterop() : session.whyNotGpu();
  QString path = tr("CPU");
  if (session.usesGpu())
    path = viewer.usesInterop() ? tr("CUDA + OpenGL interop") : tr("CUDA, shown through the host");
  path_->setText(reason.isEmpty() ? path : tr("%1: %2").arg(path, reason.section(':', 0, 0)));
  path_->setToolTip(
      asToolTip((session.processor() + '\n' + sentence(reason.toStdString())).trimmed()));
}

}  // namespace limen::ui

#include "ui/panels/live_bar.hpp"

#include <QBoxLayout>
#include <QPushButton>

#include "ui/panels/file_dialogs.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/theme.hpp"

namespace limen::ui {

LiveBar::LiveBar(Live& live) {
  setObjectName("live");
  QToolButton* play = iconButton("pause", tr("Play, or freeze to inspect (Space)"));
  QToolButton* step = iconButton("step", tr("Next frame (.)"));
  QLabel* readout = plainLabel({}, "faint");
  readout->setObjectName("frame-rate");
  auto* save = new QPushButton;
  // Fixed, so that the window is not laid out again for every frame.
  readout->setFixedSize(fontMetrics().horizontalAdvance('0') * 42, fontMetrics().height());
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 4, 8, 4);
  for (QWidget* widget : std::initializer_list<QWidget*>{play, step, readout})
    row->addWidget(widget);
  row->addStretch();
  row->addWidget(save);
  connect(play, &QToolButton::clicked, this, [&live] { live.setPlaying(!live.playing()); });
  connect(step, &QToolButton::clicked, &live, &Live::step);
  connect(save, &QPushButton::clicked, this, [&live, this] { toggleRecording(live, window()); });
  connect(&live, &Live::changed, this, [=, this, &live, playing = true]() mutable {
    setVisible(live.onShow());
    if (std::exchange(playing, live.playing()) != live.playing())
      play->setIcon(icon(playing ? "pause" : "play"));
    save->setText(live.recording() ? tr("Stop Saving") : tr("Save as Video…"));
    const QString frame = tr("Frame %1").arg(live.frameNumber());
    readout->setText(playing && live.framesPerSecond() > 0
                         ? tr("%1 · %2 a second · %3 dropped")
                               .arg(frame)
                               .arg(qRound(live.framesPerSecond()))
                               .arg(live.dropped())
                         : frame);
  });
  hide();
}

void toggleRecording(Live& live, QWidget* window) {
  if (live.recording()) return live.stopRecording();
  const QString path = askWhereToSave(window, LiveBar::tr("Save as Video"), LiveBar::tr("result"),
                                      {"mp4", "mkv", "avi"});
  if (!path.isEmpty()) live.record(path);
}

}  // namespace limen::ui

#pragma once

#include <QFrame>

#include "ui/live/live.hpp"

namespace limen::ui {

/// The controls of a video or a camera, while it is on show.
class LiveBar : public QFrame {
  Q_OBJECT

 public:
  explicit LiveBar(Live& live);
};

/// Asks where to, or ends the recording that is under way.
void toggleRecording(Live& live, QWidget* window);

}  // namespace limen::ui

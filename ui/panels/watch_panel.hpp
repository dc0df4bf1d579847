#pragma once

#include <QSlider>
#include <QToolButton>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Chooses an act, plays it, and shows its numbers.
class WatchPanel : public QWidget {
  Q_OBJECT

 public:
  explicit WatchPanel(Session& session);

  void togglePlaying();

 private:
  int lastFrame() const;
  void advance();
  void refresh();

  Session& session_;
  std::vector<QToolButton*> acts_;
  QToolButton* play_;
  QSlider* scrubber_ = new QSlider(Qt::Horizontal);
  QTimer clock_;
};

}  // namespace limen::ui

#pragma once

#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

#include "ui/model/session.hpp"

namespace limen::ui {

/// How the GPU runs the recipe: what is fused, what that saves, and a race with the CPU.
class PlanPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit PlanPanel(Session& session);

 private:
  void race();

  Session& session_;
  QPushButton* button_ = new QPushButton(tr("Time the CPU and the GPU"));
  QLabel* outcome_;
  /// Rises when the outcome would no longer hold.
  int changes_ = 0;
  Worker racer_;
};

}  // namespace limen::ui

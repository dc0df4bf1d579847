#pragma once

#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <array>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Above the view: what each pane shows.
class PaneBar : public QWidget {
  Q_OBJECT

 public:
  explicit PaneBar(Session& session);

 private:
  void refresh();

  Session& session_;
  std::array<QComboBox*, Comparison::kMostPanes> panes_{};
  QToolButton* fewer_;
  QToolButton* more_;
  QLabel* hint_;
};

}  // namespace limen::ui

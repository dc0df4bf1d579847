#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

#include "ui/model/session.hpp"

namespace limen::ui {

/// The colour map and contrast of the selected output. They change only how it looks.
class DisplayPanel : public QWidget {
  Q_OBJECT

 public:
  explicit DisplayPanel(Session& session);

  /// Stretches the contrast over the values that occur, or undoes that.
  void toggleStretch();

 private:
  const Picture* picture() const;
  void refresh();
  void takeTyped();
  void change(const std::function<void(Display&)>& edit);

  Session& session_;
  QComboBox* map_;
  QLineEdit* low_ = new QLineEdit;
  QLineEdit* high_ = new QLineEdit;
  QToolButton* stretch_;
};

}  // namespace limen::ui

#pragma once

#include <QLabel>
#include <QPushButton>
#include <QToolButton>

namespace limen::ui {

/// The words under the view, in a lesson or a presentation.
class CaptionBar : public QFrame {
  Q_OBJECT

 public:
  CaptionBar();

  /// `invitation` may be empty. Steps count from 0.
  void say(const QString& title, const QString& text, const QString& invitation, int step,
           int steps);
  void setLarge(bool large);

 Q_SIGNALS:
  void stepAsked(int by);
  void endAsked();

 private:
  QLabel* title_;
  QLabel* text_;
  QLabel* invitation_;
  QPushButton* back_ = new QPushButton(tr("Back"));
  QPushButton* next_ = new QPushButton(tr("Next"));
};

}  // namespace limen::ui

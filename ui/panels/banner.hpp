#pragma once

#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>
#include <functional>
#include <vector>

namespace limen::ui {

/// A message above the view that blocks nothing. It hides when it is answered or closed.
class Banner : public QFrame {
  Q_OBJECT

 public:
  struct Offer {
    QString label;
    std::function<void()> accept;
  };

  /// `role` is "alert", "offer" or "notice".
  explicit Banner(const char* role);

  void say(const QString& message, const std::vector<Offer>& offers = {});
  QString text() const { return isHidden() ? QString() : message_->text(); }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  /// Offers go below the message if they would squeeze it.
  void arrange();

  QLabel* message_;
  QBoxLayout* body_ = new QHBoxLayout;
  QHBoxLayout* offers_ = new QHBoxLayout;
};

}  // namespace limen::ui

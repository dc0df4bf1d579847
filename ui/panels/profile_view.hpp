#pragma once

#include <QWidget>
#include <vector>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Every stage's values along the line drawn in the image. Hidden while there is none.
class ProfileView : public QWidget {
  Q_OBJECT

 public:
  struct Trace {
    QString title;
    /// Masks are drawn as strips above the curves.
    bool mask;
    std::vector<double> values;
  };

  explicit ProfileView(Session& session);

  const std::vector<Trace>& traces() const { return traces_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void read();
  Range valueRange() const;

  Session& session_;
  std::optional<QLineF> line_;
  std::vector<Trace> traces_;
};

}  // namespace limen::ui

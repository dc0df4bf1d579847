#pragma once

#include <QWidget>

#include "ui/model/session.hpp"
#include "ui/plots/count_plot.hpp"

namespace limen::ui {

/// The count of objects against the threshold. Where it is flat, the count can be trusted.
class CountView : public QWidget {
  Q_OBJECT

 public:
  explicit CountView(Session& session);

  double found() const;
  CountPlot plotOf(const CountCurve& curve) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  Session& session_;
};

}  // namespace limen::ui

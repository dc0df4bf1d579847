#pragma once

#include <QPolygonF>

#include "ui/plots/axes.hpp"

namespace limen::ui {

/// A count against a threshold, with a marker at the one in use.
class CountPlot {
 public:
  /// The box takes in the labels. Counts beyond `most` are cut off.
  CountPlot(const QRectF& box, const QFont& font, Range levels, double most);

  const Axes& axes() const { return axes_; }
  /// Points are a level and its count.
  void paint(QPainter& painter, const Theme& theme, const QPolygonF& curve, QPointF marked) const;

 private:
  double top_;
  Axes axes_;
};

}  // namespace limen::ui

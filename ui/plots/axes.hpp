#pragma once

#include <QPainter>
#include <QRectF>

#include "core/view/picture.hpp"
#include "ui/theme.hpp"

namespace limen::ui {

/// The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least this large.
double roundStep(double least);

/// Maps values to places in a plot's area, and draws the ticks.
struct Axes {
  QRectF area;
  Range values;

  double xOf(double value) const {
    return area.left() + (value - values.low) / (values.high - values.low) * area.width();
  }
  double valueAt(double x) const {
    return values.low + (x - area.left()) / area.width() * (values.high - values.low);
  }
  /// For a share of the height, from 0 at the bottom.
  double yOf(double share) const { return area.bottom() - share * area.height(); }

  /// Along the bottom, at least `leastStep` apart.
  void drawValueTicks(QPainter& painter, const Theme& theme, double leastStep) const;
  /// A line across the area, with its label to the left.
  void drawLevel(QPainter& painter, const Theme& theme, double share, const QString& label) const;
};

}  // namespace limen::ui

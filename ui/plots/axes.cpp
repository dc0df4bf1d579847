#include "ui/plots/axes.hpp"

#include <cmath>

#include "ui/model/text.hpp"

namespace limen::ui {

double roundStep(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

void Axes::drawValueTicks(QPainter& painter, const Theme& theme, double leastStep) const {
  const QFontMetricsF metrics(painter.font());
  const double widest = std::max(std::abs(values.low), std::abs(values.high));
  const int digits =
      std::clamp(static_cast<int>(std::log10(widest / (values.high - values.low))) + 3, 3, 9);
  const double labelWidth = metrics.horizontalAdvance(numberText(widest * 0.987654321, digits)) +
                            2 * metrics.averageCharWidth();
  const double step = roundStep(
      std::max(labelWidth / std::max(area.width(), 1.0) * (values.high - values.low), leastStep));
  painter.setPen(theme.faint);
  painter.drawLine(area.bottomLeft(), area.bottomRight());
  const double first = std::ceil(values.low / step);
  for (int tick = 0; tick < area.width() && (first + tick) * step <= values.high; ++tick) {
    const double value = (first + tick) * step;
    painter.drawLine(QLineF(xOf(value), area.bottom(), xOf(value), area.bottom() + 3));
    painter.drawText(
        QRectF(xOf(value) - labelWidth, area.bottom() + 4, 2 * labelWidth, metrics.height()),
        Qt::AlignCenter, numberText(value, digits));
  }
}

void Axes::drawLevel(QPainter& painter, const Theme& theme, double share,
                     const QString& label) const {
  const double y = yOf(share);
  painter.setPen(withAlpha(theme.line, 150));
  painter.drawLine(QLineF(area.left(), y, area.right(), y));
  painter.setPen(theme.faint);
  painter.drawText(QRectF(area.left() - 204, y - 20, 200, 40), Qt::AlignRight | Qt::AlignVCenter,
                   label);
}

}  // namespace limen::ui

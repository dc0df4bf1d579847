#include "ui/plots/count_plot.hpp"

#include <cmath>

#include "ui/model/text.hpp"

namespace limen::ui {

CountPlot::CountPlot(const QRectF& box, const QFont& font, Range levels, double most)
    : top_(1.08 * std::max(most, 2.0)), axes_{box, levels} {
  const QFontMetricsF metrics(font);
  const auto roomFor = [&](double value) { return metrics.horizontalAdvance(groupedText(value)); };
  axes_.area.adjust(roomFor(top_) + 10, 0, -roomFor(levels.high) / 2 - 4, -metrics.height() - 6);
}

void CountPlot::paint(QPainter& painter, const Theme& theme, const QPolygonF& curve,
                      QPointF marked) const {
  const QRectF& area = axes_.area;
  const double step = std::max(
      roundStep(top_ * 1.6 * painter.fontMetrics().height() / std::max(area.height(), 1.0)), 1.0);
  for (int tick = 0; tick * step <= top_; ++tick)
    axes_.drawLevel(painter, theme, tick * step / top_, groupedText(tick * step));
  axes_.drawValueTicks(painter, theme, 0);

  const auto placeOf = [&](QPointF point) {
    return QPointF(axes_.xOf(point.x()), axes_.yOf(point.y() / top_));
  };
  QPolygonF line;
  for (const QPointF& point : curve) line << placeOf(point);
  painter.setClipRect(area.adjusted(-4, 0, 4, 4));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme.accent, 1.5));
  painter.drawPolyline(line);
  const QPointF marker = placeOf(marked);
  if (!std::isfinite(marker.x())) return;
  painter.setPen(QPen(theme.text, 1.5));
  painter.setBrush(theme.text);
  painter.drawLine(QLineF(marker.x(), area.top(), marker.x(), area.bottom()));
  painter.drawEllipse(marker, 3, 3);
}

}  // namespace limen::ui

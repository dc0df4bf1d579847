#include "ui/plots/film_plot.hpp"

#include <QPainter>

#include "ui/model/text.hpp"
#include "ui/plots/histogram_plot.hpp"

namespace limen::ui {

void FilmPlot::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
  if (!film.flood)
    return HistogramPlot{
        film.distribution, HistogramSubject::Role::Threshold, {{"level", film.levels.at(frame)}}}
        .paint(painter, box, theme);
  painter.save();
  paintLegend(*film.flood, painter, box, theme);
  paintCurve(*film.flood, painter, box, theme);
  painter.restore();
}

QList<std::pair<QString, QString>> FilmPlot::legend(const Flood& flood, int wave) {
  const std::array names{tr("Below low"), tr("Suppressed by a rival"),
                         wave < flood.lastWave() ? tr("Weak, not reached") : tr("Weak, dropped"),
                         tr("Weak, rescued"), tr("Strong")};
  const Flood::Counts counts = flood.countsAfter(wave);
  QList<std::pair<QString, QString>> lines;
  for (std::size_t fate = 0; fate < names.size(); ++fate)
    lines.prepend({names.at(fate), QLocale().toString(qlonglong{counts.at(fate)})});
  return lines;
}

Axes FilmPlot::curveAxes(const Flood& flood, const QRectF& box, const QFont& font) {
  const QFontMetricsF metrics(font);
  const auto [low, high] = flood.thresholds();
  const double end = std::max(flood.peaks().empty() ? 0 : flood.peaks().front().strength, high);
  const double left =
      metrics.horizontalAdvance(numberText(static_cast<double>(flood.edgesAbove(0)))) + 10;
  return {
      box.adjusted(left, (metrics.height() + 2) * (kFateCount + 1.7), -10, -metrics.height() - 6),
      {low, end > low ? 1.03 * end : low + 1}};
}

void FilmPlot::paintLegend(const Flood& flood, QPainter& painter, const QRectF& box,
                           const Theme& theme) const {
  QRectF line(box.topLeft(), QSizeF(box.width(), painter.fontMetrics().height() + 2));
  int fate = kFateCount;
  for (const auto& [name, count] : legend(flood, frame)) {
    painter.setPen(theme.faint);
    painter.setBrush(QColor(colourOf(ColourMap::Fates, --fate * 255 / kFateCount)));
    painter.drawRect(QRectF(line.left() + 1, line.center().y() - 5, 10, 10));
    painter.setPen(theme.text);
    painter.drawText(line.adjusted(19, 0, 0, 0), Qt::AlignVCenter, name);
    painter.drawText(line.adjusted(0, 0, -6, 0), Qt::AlignVCenter | Qt::AlignRight, count);
    line.translate(0, line.height());
  }
}

void FilmPlot::paintCurve(const Flood& flood, QPainter& painter, const QRectF& box,
                          const Theme& theme) {
  const Axes axes = curveAxes(flood, box, painter.font());
  if (axes.area.height() < 20 || axes.area.width() < 20) return;
  painter.setPen(theme.faint);
  painter.drawText(QPointF(box.left(), axes.area.top() - 8), tr("Edge pixels, as High changes"));
  const double top = std::max(static_cast<double>(flood.edgesAbove(0)), 1.0) * 1.05;
  const double step =
      std::max(roundStep(top * 1.6 * painter.fontMetrics().height() / axes.area.height()), 1.0);
  for (int tick = 0; tick * step <= top; ++tick)
    axes.drawLevel(painter, theme, tick * step / top, numberText(tick * step));
  axes.drawValueTicks(painter, theme, 0);
  const auto pointAt = [&](double high) {
    return QPointF(axes.xOf(high), axes.yOf(static_cast<double>(flood.edgesAbove(high)) / top));
  };
  QPolygonF curve;
  for (int x = 0; x <= axes.area.width(); ++x) curve << pointAt(axes.valueAt(axes.area.left() + x));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme.accent, 1.5));
  painter.drawPolyline(curve);
  const QPointF now = pointAt(flood.thresholds().high);
  painter.setPen(QPen(theme.text, 1.5));
  painter.setBrush(theme.text);
  painter.drawLine(QLineF(now.x(), axes.area.top(), now.x(), axes.area.bottom()));
  painter.drawEllipse(now, 3, 3);
}

}  // namespace limen::ui

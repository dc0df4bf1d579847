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
    lines.prepend({names.at(fate), groupedText(static_cast<double>(counts.at(fate)))});
  return lines;
}

CountPlot FilmPlot::curvePlot(const Flood& flood, const QRectF& box, const QFont& font) {
  const auto [low, high] = flood.thresholds();
  const double end = std::max(flood.peaks().empty() ? 0 : flood.peaks().front().strength, high);
  return {box.adjusted(0, (QFontMetricsF(font).height() + 2) * (kFateCount + 1.7), 0, 0),
          font,
          {low, end > low ? 1.03 * end : low + 1},
          static_cast<double>(flood.edgesAbove(0))};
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
  const CountPlot plot = curvePlot(flood, box, painter.font());
  const Axes& axes = plot.axes();
  if (axes.area.height() < 20 || axes.area.width() < 20) return;
  painter.setPen(theme.faint);
  painter.drawText(QPointF(box.left(), axes.area.top() - 8), tr("Edge pixels, as High changes"));
  const auto pointAt = [&](double high) {
    return QPointF(high, static_cast<double>(flood.edgesAbove(high)));
  };
  QPolygonF curve;
  for (int x = 0; x <= axes.area.width(); ++x) curve << pointAt(axes.valueAt(axes.area.left() + x));
  plot.paint(painter, theme, curve, pointAt(flood.thresholds().high));
}

}  // namespace limen::ui

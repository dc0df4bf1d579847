#include "ui/plots/histogram_plot.hpp"

#include <QPainterPath>
#include <algorithm>
#include <numeric>

#include "ui/model/text.hpp"

namespace limen::ui {
namespace {

using Role = HistogramSubject::Role;

constexpr int kLegendLines = 3;

QString briefCount(double count) {
  if (count >= 1e6) return numberText(count / 1e6, 3) + "M";
  return count >= 1e3 ? numberText(count / 1e3, 3) + "k" : numberText(count);
}

QString percentText(double share) { return QString::number(100 * share, 'f', 1) + "%"; }

/// The bins that lie in a range of values.
std::pair<std::size_t, std::size_t> binsIn(const Distribution& distribution, Range range) {
  const auto binAt = [&](double value) {
    return static_cast<std::size_t>(
        std::clamp<double>(std::ceil((value - distribution.first) / distribution.binWidth), 0,
                           static_cast<double>(distribution.counts.size())));
  };
  return {binAt(range.low), binAt(range.high)};
}

}  // namespace

HistogramPlot HistogramPlot::of(const Inspection& inspection,
                                const std::function<double(std::string_view)>& figure) {
  HistogramPlot plot{inspection.distribution, inspection.subject.role, {}};
  if (plot.role == Role::Threshold) plot.markers = {{"level", figure("level")}};
  if (plot.role == Role::Tiles)
    plot.markers = {{"level", inspection.distribution.otsuLevel.value_or(kNaN)}};
  if (plot.role == Role::Edges) plot.markers = {{"low", figure("low")}, {"high", figure("high")}};
  if (std::ranges::any_of(plot.markers,
                          [](const Marker& marker) { return std::isnan(marker.value); }))
    plot.markers.clear();
  return plot;
}

Range HistogramPlot::wholeRange() const {
  const double half = distribution.binWidth / 2;
  return {distribution.first - half, distribution.valueOf(distribution.counts.size() - 1) + half};
}

Axes HistogramPlot::axes(const QRectF& box, const QFont& font) const {
  const QFontMetricsF metrics(font);
  const int lines = markers.empty() ? 0 : kLegendLines;
  return {box.adjusted(metrics.horizontalAdvance("000k") + 6, metrics.height() + 4, -10,
                       -(metrics.height() + 2) * (1 + lines) - 8),
          zoom.value_or(wholeRange())};
}

void HistogramPlot::paint(QPainter& painter, const QRectF& box, const Theme& theme) const {
  const Axes plot = axes(box, painter.font());
  if (plot.area.width() < 10 || plot.area.height() < 10) return;
  painter.save();
  paintBars(painter, plot, theme);
  plot.drawValueTicks(painter, theme, distribution.whole ? 1 : 0);
  if (brush) {
    painter.fillRect(QRectF(QPointF(plot.xOf(brush->low), plot.area.top()),
                            QPointF(plot.xOf(brush->high), plot.area.bottom())) &
                         plot.area,
                     withAlpha(kBrushColour, 60));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  if (showsOtsu()) paintVariance(painter, plot, theme);
  paintMarkers(painter, plot, theme);
  paintLegend(painter, box, theme);
  painter.restore();
}

QStringList HistogramPlot::legend() const {
  if (markers.empty() || markers.front().value > markers.back().value) return {};
  const auto [below, above] = distribution.classesAt(markers.front().value);
  if (role == Role::Edges) {
    const double strong = distribution.classesAt(markers.back().value).second.share;
    return {tr("Too faint: %1").arg(percentText(below.share)),
            tr("Kept if joined: %1").arg(percentText(above.share - strong)),
            tr("Strong: %1").arg(percentText(strong))};
  }
  const auto describe = [](const QString& name, Distribution::Class side) {
    return side.share == 0
               ? tr("%1: none").arg(name)
               : tr("%1: %2, mean %3").arg(name, percentText(side.share), numberText(side.mean));
  };
  return {describe(tr("Dark"), below), describe(tr("Bright"), above),
          distribution.otsuLevel
              ? tr("Between-class variance peaks at %1").arg(numberText(*distribution.otsuLevel))
              : tr("All values are equal")};
}

QColor HistogramPlot::colourAt(double value, const Theme& theme) const {
  if (markers.empty() || (role == Role::Edges && value <= markers.front().value))
    return theme.faint;
  return value <= markers.back().value ? theme.accent : theme.warm;
}

void HistogramPlot::paintBars(QPainter& painter, const Axes& plot, const Theme& theme) const {
  // Each bar takes the same number of bins, or the bars would show a false comb.
  const auto [begin, end] = binsIn(distribution, plot.values);
  const auto perBar = std::max<std::size_t>(
      static_cast<std::size_t>(static_cast<double>(end - begin) / plot.area.width() *
                               (distribution.whole ? 1 : 3)),
      1);
  std::vector<double> bars;
  for (std::size_t bin = begin; bin < end; bin += perBar) {
    bars.push_back(std::accumulate(distribution.counts.data() + bin,
                                   distribution.counts.data() + std::min(bin + perBar, end), 0.0));
  }
  const double tallest = bars.empty() ? 1 : std::max(std::ranges::max(bars), 1.0);
  const auto shareOf = [&](double count) {
    return logarithmic ? std::log1p(count) / std::log1p(tallest) : count / tallest;
  };
  const double step = std::max(roundStep(tallest / 4), 1.0);
  const double factor =
      std::log10(tallest) * 1.5 * painter.fontMetrics().height() > plot.area.height() ? 100 : 10;
  for (int tick = 0;; ++tick) {
    const double count = logarithmic ? std::pow(factor, tick) : step * (tick + 1);
    if (count > tallest) break;
    plot.drawLevel(painter, theme, shareOf(count), briefCount(count));
  }

  const bool isMask = std::ranges::count_if(bars, [](double count) { return count > 0; }) <= 2;
  // One shape for each colour, so that no seams show between bars.
  std::map<QRgb, QPolygonF> outlines;
  for (std::size_t bar = 0; bar < bars.size(); ++bar) {
    const double value = distribution.valueOf(begin + bar * perBar);
    const auto edge = [&](double bins) {
      return std::clamp(plot.xOf(value + (bins - 0.5) * distribution.binWidth), plot.area.left(),
                        plot.area.right());
    };
    QPolygonF& outline = outlines[colourAt(value, theme).rgb()];
    if (outline.isEmpty()) outline << QPointF(edge(0), plot.area.bottom());
    const double y = plot.yOf(shareOf(bars[bar]));
    outline << QPointF(edge(0), y) << QPointF(edge(static_cast<double>(perBar)), y);
    if (isMask && bars[bar] > 0) {
      // Its bars lie at the plot's ends, where hairs would pass for the frame.
      constexpr double kLeastWidth = 4;
      const double left = std::min(edge(0), plot.area.right() - kLeastWidth);
      painter.fillRect(QRectF(left, y, kLeastWidth, plot.area.bottom() - y),
                       colourAt(value, theme));
    }
  }
  painter.save();
  painter.setPen(Qt::NoPen);
  for (auto& [colour, outline] : outlines) {
    painter.setBrush(withAlpha(colour, 190));
    painter.drawPolygon(outline << QPointF(outline.back().x(), plot.area.bottom()));
  }
  painter.restore();
}

void HistogramPlot::paintVariance(QPainter& painter, const Axes& plot, const Theme& theme) const {
  if (!distribution.otsuLevel) return;
  constexpr double kHeadroom = 0.96;
  const double peak = std::ranges::max(distribution.variance);
  const auto [begin, end] = binsIn(distribution, plot.values);
  QPolygonF curve;
  for (std::size_t bin = begin; bin < end; bin += (end - begin) / 512 + 1) {
    curve << QPointF(plot.xOf(distribution.valueOf(bin)),
                     plot.yOf(kHeadroom * distribution.variance[bin] / peak));
  }
  painter.setPen(QPen(theme.text, 1));
  painter.drawPolyline(curve);
  const auto inView = [&](double value) {
    return value >= plot.values.low && value <= plot.values.high;
  };
  painter.setBrush(theme.text);
  if (inView(*distribution.otsuLevel))
    painter.drawEllipse(QPointF(plot.xOf(*distribution.otsuLevel), plot.yOf(kHeadroom)), 3, 3);

  const auto [dark, bright] = distribution.classesAt(markers.front().value);
  for (const double mean : {dark.mean, bright.mean}) {
    painter.setPen(QPen(colourAt(mean, theme), 1, Qt::DashLine));
    if (inView(mean))
      painter.drawLine(QLineF(plot.xOf(mean), plot.area.top(), plot.xOf(mean), plot.area.bottom()));
  }
}

void HistogramPlot::paintMarkers(QPainter& painter, const Axes& plot, const Theme& theme) const {
  const QFontMetricsF metrics(painter.font());
  double free = plot.area.left() - metrics.horizontalAdvance("000k");
  std::vector<Marker> inOrder = markers;
  std::ranges::stable_sort(inOrder,
                           [](const Marker& a, const Marker& b) { return a.value < b.value; });
  for (const Marker& marker : inOrder) {
    // One that is out of view waits at the edge, where it can still be grabbed.
    const double x = std::clamp(plot.xOf(marker.value), plot.area.left(), plot.area.right());
    painter.setPen(QPen(theme.text, 1.5));
    painter.drawLine(QLineF(x, plot.area.top() - 2, x, plot.area.bottom()));
    const QString label = numberText(marker.value);
    QRectF tag(0, plot.area.top() - metrics.height() - 3, metrics.horizontalAdvance(label) + 8,
               metrics.height() + 1);
    const double wanted =
        x - tag.width() *
                (markers.size() == 1 ? 0.5 : static_cast<double>(&marker == &inOrder.front()));
    tag.moveLeft(std::max(std::min(wanted, plot.area.right() + 8 - tag.width()), free));
    free = tag.right() + 2;
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.text);
    painter.drawRoundedRect(tag, 3, 3);
    painter.setPen(theme.base);
    painter.drawText(tag, Qt::AlignCenter, label);
  }
}

void HistogramPlot::paintLegend(QPainter& painter, const QRectF& box, const Theme& theme) const {
  const double height = QFontMetricsF(painter.font()).height() + 2;
  const QStringList lines = legend();
  const std::array colours = role == Role::Edges ? std::array{theme.faint, theme.accent, theme.warm}
                                                 : std::array{theme.accent, theme.warm, theme.text};
  for (int i = 0; i < lines.size(); ++i) {
    const QRectF line(box.left(), box.bottom() - (kLegendLines - i) * height, box.width(), height);
    const double thickness = showsOtsu() && i == kLegendLines - 1 ? 2 : 9;
    painter.fillRect(QRectF(line.left() + 2, line.center().y() - thickness / 2, 9, thickness),
                     colours.at(i));
    painter.setPen(theme.text);
    painter.drawText(line.adjusted(17, 0, 0, 0), Qt::AlignVCenter, lines[i]);
  }
}

}  // namespace limen::ui

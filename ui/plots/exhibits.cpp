#include "ui/plots/exhibits.hpp"

#include <QCoreApplication>

#include "ui/model/text.hpp"
#include "ui/plots/histogram_plot.hpp"

namespace limen::ui {
namespace {

using ExplainedStep = Explanation::Step;

struct Exhibit {
  Q_DECLARE_TR_FUNCTIONS(Exhibit)

 public:
  QPainter& painter;
  QRectF box;
  const ExplainedStep& step;
  const Theme& theme;
  double line = painter.fontMetrics().height();

  void channels() const {
    const std::array keys{"red", "green", "blue"};
    const std::array colours{QColor(0xE0524A), QColor(0x3FA65B), QColor(0x3C7EE6)};
    const double top = std::max({step["red"], step["green"], step["blue"], 1e-30});
    const double height = box.height() / 3;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      // The solid part is what the channel adds to the gray.
      QRectF bar(box.left(), box.top() + static_cast<double>(i) * height,
                 std::max(step[keys.at(i)] / top, 0.0) * box.width(), height - 2);
      painter.fillRect(bar, withAlpha(colours.at(i), 60));
      painter.fillRect(QRectF(bar.topLeft(), QSizeF(bar.width() * step.weights[i], bar.height())),
                       colours.at(i));
      bar.setWidth(box.width() - 3);
      painter.setPen(theme.text);
      painter.drawText(bar, Qt::AlignRight | Qt::AlignVCenter, numberText(step[keys.at(i)], 3));
    }
  }

  /// The middle of it, if it is wide.
  void window(const Explanation::Window& all) const {
    const int radius = std::min(all.radius, 3);
    const double side = box.width() / (2 * radius + 1);
    const auto [least, greatest] = std::ranges::minmax(all.values);
    const auto cellAt = [&](Point at) {
      return QRectF(box.left() + (at.x + radius) * side, box.top() + (at.y + radius) * side, side,
                    side);
    };
    painter.setFont(resized(painter.font(), std::min(side / line / 1.9, 1.0)));
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        const double share = (all.at(dx, dy) - least) / (greatest - least);
        const int shade =
            std::isfinite(share) ? 40 + qRound(185 * std::clamp(share, 0.0, 1.0)) : 128;
        painter.fillRect(cellAt({dx, dy}), QColor(shade, shade, shade));
        painter.setPen(shade < 135 ? Qt::white : Qt::black);
        painter.drawText(cellAt({dx, dy}), Qt::AlignCenter, numberText(all.at(dx, dy), 3));
      }
    }
    painter.setPen(QPen(QColor(kMarkColour), 2));
    for (const Point rival : step.rivals) painter.drawRect(cellAt(rival).adjusted(1, 1, -1, -1));
    painter.setPen(QPen(QColor(kExplainedColour), 2));
    painter.drawRect(cellAt({}).adjusted(1, 1, -1, -1));
  }

  QRectF underWindow() const { return box.adjusted(0, box.width() + 3, 0, 0); }

  void taps() const {
    const QRectF area = underWindow();
    const double width = area.width() / static_cast<double>(step.weights.size());
    double left = area.left();
    for (const double weight : step.weights) {
      const double height = weight / step.weights[step.weights.size() / 2] * area.height();
      painter.fillRect(QRectF(left + width / 10, area.bottom() - height, 0.8 * width, height),
                       theme.accent);
      left += width;
    }
  }

  /// With the four sectors, of which thinning uses the one that holds the arrow.
  void compass() const {
    const QRectF area = underWindow();
    const double radius = area.height() / 2 - 1;
    const QRectF dial(area.center() - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(kMarkColour, 130));
    for (const Point rival : step.rivals)
      painter.drawPie(dial, qRound(16 * (QLineF(0, 0, rival.x, rival.y).angle() - 22.5)), 16 * 45);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(theme.faint);
    painter.drawEllipse(dial);
    if (std::isnan(step["direction"]) || step["magnitude"] == 0) return;
    const QPointF tip = QLineF::fromPolar(radius, -step["direction"]).p2();
    painter.setPen(QPen(theme.text, 1.8));
    painter.drawLines(
        arrowOf({area.center() - (step.rivals.empty() ? tip : QPointF()), area.center() + tip}));
  }

  void pointAt(const Axes& axes, double value, const QColor& colour) const {
    if (!std::isfinite(value)) return;
    painter.setPen(QPen(theme.base, 1));
    painter.setBrush(colour);
    painter.drawEllipse(QPointF(std::clamp(axes.xOf(value), axes.area.left(), axes.area.right()),
                                axes.area.bottom()),
                        5, 5);
  }

  /// The pixel's value among the levels that decide it.
  void scale(double own, const std::vector<std::pair<QString, double>>& levels) const {
    Range range{std::fmin(own, 0.0), own};
    for (const auto& [name, value] : levels)
      range = {std::fmin(range.low, value), std::fmax(range.high, value)};
    range.high += (range.high - range.low) / 8;
    if (!(range.low < range.high) || std::isinf(range.high - range.low)) return;
    const Axes axes{box.adjusted(8, 0, -8, -line - 6), range};
    axes.drawValueTicks(painter, theme, 0);
    painter.setPen(theme.text);
    double free = box.left();
    for (const auto& [name, value] : levels) {
      if (!std::isfinite(value)) continue;
      const double width = painter.fontMetrics().horizontalAdvance(name);
      const double left =
          std::max(std::min(axes.xOf(value) - width / 2, box.right() - width), free);
      painter.drawLine(
          QLineF(axes.xOf(value), box.top() + line, axes.xOf(value), axes.area.bottom()));
      painter.drawText(QRectF(left, box.top(), width + 2, line), name);
      free = left + width + 6;
    }
    pointAt(axes, own, kExplainedColour);
  }

  void histogram(const Distribution& distribution) const {
    HistogramPlot plot{distribution, HistogramSubject::Role::Threshold, {}};
    if (std::isfinite(step["level"])) plot.markers = {{"level", step["level"]}};
    plot.paint(painter, box, theme);
    pointAt(plot.axes(box, painter.font()), step["input"], kExplainedColour);
  }

  void paint() const {
    if (step.window) {
      window(*step.window);
      step.weights.empty() ? compass() : taps();
    } else if (!step.weights.empty()) {
      channels();
    } else if (step.histogram) {
      histogram(*step.histogram);
    } else if (step.type == "edges") {
      std::vector<std::pair<QString, double>> levels{{tr("low"), step["low"]},
                                                     {tr("high"), step["high"]}};
      if (step["chain_peak"] > 0) levels.emplace_back(tr("peak"), step["chain_peak"]);
      std::ranges::stable_sort(levels, {}, &std::pair<QString, double>::second);
      scale(step["strength"], levels);
    } else {
      scale(step["input"], {{tr("level"), step["level"]}, {tr("mean"), step["mean"]}});
    }
  }
};

}  // namespace

QSizeF exhibitSize(const Explanation::Step& step) {
  if (step.window) return step.weights.empty() ? QSizeF(5.5, 7.7) : QSizeF(7.5, 8.7);
  if (!step.weights.empty()) return {5.5, 3.3};
  if (step.histogram) return {0, 13};
  return step.type == "edges" || step.type == "local" ? QSizeF(0, 3.3) : QSizeF(0, 0);
}

void paintExhibit(QPainter& painter, const QRectF& box, const Explanation::Step& step,
                  const Theme& theme) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  Exhibit{painter, box, step, theme}.paint();
  painter.restore();
}

QList<QLineF> arrowOf(const QLineF& line) {
  const auto stroke = [&](double turn) {
    return QLineF::fromPolar(std::min(line.length() / 2.5, 7.0), line.angle() + turn)
        .translated(line.p2());
  };
  return {line, stroke(150), stroke(-150)};
}

}  // namespace limen::ui

#include "ui/panels/count_view.hpp"

#include <QMouseEvent>
#include <QPainter>

#include "ui/model/parameter_scale.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

CountView::CountView(Session& session) : session_(session) {
  setObjectName("counts");
  setAccessibleName(tr("Count against threshold"));
  setToolTip(tr(
      "Where the curve is flat, the count hardly depends on the level. Click to set the level."));
  setFont(resized(font(), 0.92));
  setMinimumWidth(16 * fontMetrics().height());
  for (const auto change :
       {&Session::countCurveChanged, &Session::censusChanged, &Session::surveyChanged})
    connect(&session, change, this, qOverload<>(&QWidget::update));
}

Axes CountView::axesOf(const CountCurve& curve) const {
  const int line = fontMetrics().height();
  return {QRectF(rect()).adjusted(3 * line, line + 14, -14, -line - 8), curve.range};
}

void CountView::paintEvent(QPaintEvent* /*event*/) {
  const Theme& theme = Theme::current();
  const auto& curve = session_.countCurve();
  const auto& census = session_.census();
  if (!curve || curve->points.empty() || !census) return;
  QPainter painter(this);
  painter.drawText(rect().adjusted(10, 4, 0, 0), tr("Count at other levels"));

  // Levels in the noise give far more, which would flatten the part that matters.
  const auto found = static_cast<double>(census->table.size());
  const double most =
      std::ranges::max(curve->points, {}, &std::pair<double, double>::second).second;
  const double top = 1.1 * std::max({found > 0 ? std::min(most, 2.5 * found) : most, found, 2.0});
  const Axes axes = axesOf(*curve);
  axes.drawValueTicks(painter, theme, 0);
  const double step = std::max(roundStep(top / 4), 1.0);
  for (int tick = 0; tick * step <= top; ++tick)
    axes.drawLevel(painter, theme, tick * step / top, numberText(tick * step));

  QPolygonF line;
  for (const auto& [level, count] : curve->points)
    line << QPointF(axes.xOf(level), axes.yOf(count / top));
  painter.setClipRect(axes.area.adjusted(-4, 0, 4, 4));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme.accent, 1.5));
  painter.drawPolyline(line);
  const double x = axes.xOf(figureIn(session_.figuresOf(curve->threshold), "level"));
  if (!std::isfinite(x)) return;
  painter.setPen(QPen(theme.text, 1.5));
  painter.setBrush(theme.text);
  painter.drawLine(QLineF(x, axes.area.top(), x, axes.area.bottom()));
  painter.drawEllipse(QPointF(x, axes.yOf(found / top)), 3, 3);
}

void CountView::mousePressEvent(QMouseEvent* event) {
  session_.document().beginDrag();
  mouseMoveEvent(event);
}

void CountView::mouseMoveEvent(QMouseEvent* event) {
  const auto& curve = session_.countCurve();
  const Stage* stage = curve ? session_.recipe().find(curve->threshold) : nullptr;
  if (!curve || curve->points.empty() || stage == nullptr || stage->type->name != "threshold" ||
      !event->buttons().testFlag(Qt::LeftButton))
    return;
  const std::size_t level = stage->parameterIndex("level");
  const double value = std::clamp(axesOf(*curve).valueAt(event->position().x()), curve->range.low,
                                  curve->range.high);
  session_.document().set(std::string(stage->id), level,
                          ParameterScale(session_, *stage, level).tidy(value));
}

void CountView::mouseReleaseEvent(QMouseEvent* /*event*/) { session_.document().endDrag(); }

}  // namespace limen::ui

#include "ui/panels/count_view.hpp"

#include <QMouseEvent>
#include <QPainter>

#include "ui/model/parameter_scale.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {
namespace {

double peakOf(const CountCurve& curve) {
  return std::ranges::max(curve.points, {}, &std::pair<double, double>::second).second;
}

}  // namespace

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

double CountView::found() const {
  return session_.census() ? static_cast<double>(session_.census()->table.size()) : 0;
}

CountPlot CountView::plotOf(const CountCurve& curve) const {
  const double most = peakOf(curve);
  // Levels in the noise give far more, which would flatten the part that matters.
  return {rect().adjusted(6, fontMetrics().height() + 14, -4, -2), font(), curve.range,
          found() > 0 ? std::clamp(most, found(), 2.5 * found()) : most};
}

void CountView::paintEvent(QPaintEvent* /*event*/) {
  const auto& curve = session_.countCurve();
  if (!curve || curve->points.empty() || !session_.census()) return;
  QPainter painter(this);
  painter.drawText(rect().adjusted(10, 4, 0, 0),
                   tr("Count at other levels (peak %1)").arg(groupedText(peakOf(*curve))));
  QPolygonF line;
  for (const auto& [level, count] : curve->points) line << QPointF(level, count);
  plotOf(*curve).paint(painter, Theme::current(), line,
                       {figureIn(session_.figuresOf(curve->threshold), "level"), found()});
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
  const double value = std::clamp(plotOf(*curve).axes().valueAt(event->position().x()),
                                  curve->range.low, curve->range.high);
  session_.document().set(std::string(stage->id), level,
                          ParameterScale(session_, *stage, level).tidy(value));
}

void CountView::mouseReleaseEvent(QMouseEvent* /*event*/) { session_.document().endDrag(); }

}  // namespace limen::ui

#include "ui/panels/profile_view.hpp"

#include <QPainter>
#include <QPainterPath>

#include "ui/model/text.hpp"
#include "ui/plots/axes.hpp"

namespace limen::ui {

ProfileView::ProfileView(Session& session) : session_(session) {
  setObjectName("profile");
  setAccessibleName(tr("Line profile"));
  setFont(resized(font(), 0.92));
  setFixedHeight(11 * fontMetrics().height());
  connect(&session, &Session::marksChanged, this, [this] {
    if (line_ != session_.marks().line) read();
  });
  connect(&session, &Session::surveyChanged, this, &ProfileView::read);
  hide();
}

void ProfileView::read() {
  line_ = session_.marks().line;
  traces_.clear();
  setVisible(line_.has_value());
  update();
  if (!line_) return;
  // One sample for each pixel along the longer axis, so that no thin edge is stepped over.
  const int steps =
      std::max(static_cast<int>(std::max(std::abs(line_->dx()), std::abs(line_->dy()))), 1);
  const SampleGrid grid{
      {steps + 1, 1}, {line_->x1(), line_->y1()}, {line_->dx() / steps, line_->dy() / steps}};
  session_.withResults([&](Backend& backend) {
    for (const Stage& stage : session_.recipe().stages) {
      const Survey::Entry* entry = session_.survey().find(stage.id);
      if (entry == nullptr || stage.bypassed) continue;
      const bool mask = entry->value.kind == Kind::Mask || entry->value.kind == Kind::Labels;
      traces_.push_back({titleOf(session_.recipe(), {stage.id}), mask,
                         backend.sample(entry->value.reading(), grid)});
    }
  });
}

Range ProfileView::valueRange() const {
  FiniteRange range;
  range.add(0);
  for (const Trace& trace : traces_) {
    for (const double value : trace.values) range.add(trace.mask ? 0 : static_cast<float>(value));
  }
  return {range.low(), range.high() > range.low() ? range.high() : 1};
}

void ProfileView::paintEvent(QPaintEvent* /*event*/) {
  if (!line_ || traces_.empty()) return;
  const Theme& theme = Theme::current();
  const std::array colours{theme.faint,      theme.accent,     theme.warm,
                           QColor(0x009E73), QColor(0xCC79A7), theme.text};
  constexpr double kStrip = 6;
  const double textHeight = fontMetrics().height();
  const auto masks = static_cast<double>(
      std::count_if(traces_.begin(), traces_.end(), [](const Trace& trace) { return trace.mask; }));
  const double legendLeft = width() - 16 * fontMetrics().averageCharWidth();
  const Axes axes{{QPointF(7 * fontMetrics().averageCharWidth(), 12 + masks * kStrip),
                   QPointF(legendLeft - 20, height() - textHeight - 8)},
                  {0, std::max(line_->length(), 1.0)}};
  const Range range = valueRange();
  const auto shareOf = [&](double value) { return (value - range.low) / (range.high - range.low); };

  QPainter painter(this);
  axes.drawValueTicks(painter, theme, 1);
  painter.drawText(QRectF(0, axes.area.bottom() + 4, axes.area.left() - 12, textHeight),
                   Qt::AlignRight, tr("px"));
  const double step = roundStep((range.high - range.low) / 4);
  for (auto tick = std::lround(std::ceil(range.low / step));
       static_cast<double>(tick) * step <= range.high; ++tick) {
    axes.drawLevel(painter, theme, shareOf(static_cast<double>(tick) * step),
                   numberText(static_cast<double>(tick) * step, 3));
  }
  painter.setRenderHint(QPainter::Antialiasing);
  double stripTop = 6;
  for (std::size_t i = 0; i < traces_.size(); ++i) {
    const Trace& trace = traces_[i];
    const QColor& colour = colours.at(i % colours.size());
    const double pitch = axes.area.width() / static_cast<double>(trace.values.size() - 1);
    QPainterPath curve;
    bool joined = false;
    for (std::size_t at = 0; at < trace.values.size(); ++at) {
      const QPointF point(axes.area.left() + static_cast<double>(at) * pitch,
                          axes.yOf(shareOf(trace.values[at])));
      if (trace.mask && trace.values[at] > 0)
        painter.fillRect(QRectF(point.x() - pitch / 2, stripTop, pitch + 1, kStrip - 2), colour);
      if (!trace.mask && std::isfinite(point.y()))
        joined ? curve.lineTo(point) : curve.moveTo(point);
      joined = std::isfinite(point.y());
    }
    stripTop += trace.mask ? kStrip : 0;
    painter.strokePath(curve, QPen(colour, 1));
    const QRectF entry(legendLeft, 6 + static_cast<double>(i) * (textHeight + 2),
                       width() - legendLeft - 4, textHeight);
    painter.fillRect(
        QRectF(entry.left(), entry.center().y() - (trace.mask ? 2 : 1), 10, trace.mask ? 4 : 2),
        colour);
    painter.setPen(theme.text);
    painter.drawText(entry.adjusted(15, 0, 0, 0),
                     fontMetrics().elidedText(trace.title, Qt::ElideRight,
                                              static_cast<int>(entry.width()) - 15));
  }
}

}  // namespace limen::ui

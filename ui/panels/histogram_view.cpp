#include "ui/panels/histogram_view.hpp"

#include <QMouseEvent>

#include "ui/model/parameter_scale.hpp"

namespace limen::ui {

HistogramView::HistogramView(Session& session) : session_(session) {
  setObjectName("histogram");
  setAccessibleName(tr("Histogram"));
  setToolTip(
      tr("Drag a level to set it. Drag elsewhere to light up those pixels.\nScroll to zoom, and "
         "double-click to see all."));
  setMinimumHeight(12 * fontMetrics().height());
  setMouseTracking(true);
  connect(&session, &Session::inspectionChanged, this, [this] {
    const auto& inspection = session_.inspection();
    if (!inspection || std::exchange(zoomed_, inspection->subject) != inspection->subject)
      zoom_.reset();
    update();
  });
  for (const auto change : {&Session::showingChanged, &Session::surveyChanged}) {
    connect(&session, change, this, [this] {
      const auto shown = plot();
      if (shown && std::exchange(markers_, shown->markers) != shown->markers) update();
    });
  }
}

std::optional<HistogramPlot> HistogramView::plot() const {
  const auto& inspection = session_.inspection();
  if (!inspection) return std::nullopt;
  const Stage* stage = adjustable();
  HistogramPlot result = HistogramPlot::of(*inspection, [&](std::string_view key) {
    if (stage == nullptr) return double{kNaN};
    return stage->settings[stage->parameterIndex(key)].value_or(
        figureIn(session_.figuresOf(stage->id), key));
  });
  result.logarithmic = logarithmic();
  result.zoom = zoom_;
  result.brush = session_.marks().brush;
  return result;
}

bool HistogramView::logarithmic() const {
  const auto& inspection = session_.inspection();
  return inspection && inspection->subject.role == HistogramSubject::Role::Edges
             ? logarithmicForRidges_
             : logarithmicForValues_;
}

void HistogramView::setLogarithmic(bool logarithmic) {
  const auto& inspection = session_.inspection();
  (inspection && inspection->subject.role == HistogramSubject::Role::Edges
       ? logarithmicForRidges_
       : logarithmicForValues_) = logarithmic;
  update();
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  if (const auto shown = plot()) shown->paint(painter, box(), Theme::current());
}

const Stage* HistogramView::adjustable() const {
  const auto& inspection = session_.inspection();
  if (!inspection || inspection->subject.role == HistogramSubject::Role::Tiles) return nullptr;
  // The recipe may have changed since the histogram was counted.
  const Stage* stage = session_.recipe().find(inspection->subject.stage);
  return stage != nullptr &&
                 HistogramSubject::of(session_.recipe(), {stage->id}) == inspection->subject
             ? stage
             : nullptr;
}

std::optional<std::size_t> HistogramView::markerNear(const HistogramPlot& plot, double x) const {
  if (adjustable() == nullptr) return std::nullopt;
  const Axes axes = axesOf(plot);
  std::optional<std::size_t> nearest;
  double least = 9;
  for (std::size_t i = 0; i < plot.markers.size(); ++i) {
    const double offset =
        x - std::clamp(axes.xOf(plot.markers[i].value), axes.area.left(), axes.area.right());
    // Of two in one place, the right side grabs the higher.
    if (std::abs(offset) < least || (std::abs(offset) == least && offset > 0)) nearest = i;
    least = std::min(least, std::abs(offset));
  }
  return nearest;
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
  const auto shown = plot();
  if (!shown || event->button() != Qt::LeftButton) return;
  dragged_ = markerNear(*shown, event->position().x());
  if (dragged_) return session_.document().beginDrag();
  brushStart_ = axesOf(*shown).valueAt(event->position().x());
  brush({});
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
  const auto shown = plot();
  if (!shown) return;
  const Axes axes = axesOf(*shown);
  const double value =
      axes.valueAt(std::clamp(event->position().x(), axes.area.left(), axes.area.right()));
  if (dragged_) moveMarker(*shown, *dragged_, value);
  if (brushStart_) brush(Range{std::min(*brushStart_, value), std::max(*brushStart_, value)});
  setCursor(dragged_ || markerNear(*shown, event->position().x()) ? Qt::SplitHCursor
                                                                  : Qt::ArrowCursor);
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  session_.document().endDrag();
  dragged_.reset();
  brushStart_.reset();
}

void HistogramView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  zoom_.reset();
  update();
}

void HistogramView::wheelEvent(QWheelEvent* event) {
  const auto shown = plot();
  if (!shown) return;
  const Axes axes = axesOf(*shown);
  const Range whole = shown->wholeRange();
  constexpr double kFewestBins = 8;
  const double held = axes.valueAt(event->position().x());
  const double span = axes.values.high - axes.values.low;
  const double newSpan = std::max(span * std::exp2(-event->angleDelta().y() / 240.0),
                                  kFewestBins * shown->distribution.binWidth);
  const double low = std::max(
      std::min(held - (held - axes.values.low) * newSpan / span, whole.high - newSpan), whole.low);
  zoom_ =
      newSpan < whole.high - whole.low ? std::optional(Range{low, low + newSpan}) : std::nullopt;
  update();
}

void HistogramView::moveMarker(const HistogramPlot& plot, std::size_t marker, double value) {
  const Stage* stage = adjustable();
  if (stage == nullptr || marker >= plot.markers.size()) return;
  const std::size_t parameter = stage->parameterIndex(plot.markers[marker].key);
  value = ParameterScale(session_, *stage, parameter).tidy(value);
  // A typed threshold stops the other. An automatic one moves out of the way.
  for (std::size_t other = 0; other < plot.markers.size(); ++other) {
    const Setting& limit = stage->settings[stage->parameterIndex(plot.markers[other].key)];
    if (limit && other != marker)
      value = other < marker ? std::max(value, *limit) : std::min(value, *limit);
  }
  session_.document().set(std::string(stage->id), parameter, value);
  update();
}

void HistogramView::brush(std::optional<Range> range) {
  Marks marks = session_.marks();
  marks.brush = range;
  session_.setMarks(marks);
  update();
}

}  // namespace limen::ui

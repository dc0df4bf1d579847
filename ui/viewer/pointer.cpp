#include "ui/viewer/pointer.hpp"

#include <QApplication>
#include <utility>

namespace limen::ui {
namespace {

QPoint pixelAt(QPointF source) {
  return {static_cast<int>(std::floor(source.x())), static_cast<int>(std::floor(source.y()))};
}

QPoint nearestPixel(QPointF source, Size extent) {
  return pixelAt({std::clamp(source.x(), 0.0, extent.width - 1.0),
                  std::clamp(source.y(), 0.0, extent.height - 1.0)});
}

}  // namespace

Pointer::Pointer(Viewer& viewer, Session& session)
    : QObject(&viewer), viewer_(viewer), session_(session) {
  viewer.installEventFilter(this);
}

bool Pointer::eventFilter(QObject* watched, QEvent* event) {
  // A widget that is being destroyed still gets events, when it is no longer a Viewer.
  if (qobject_cast<Viewer*>(watched) == nullptr) return false;
  switch (event->type()) {
    case QEvent::MouseButtonPress: press(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::MouseMove: move(static_cast<QMouseEvent*>(event)->position()); return true;
    case QEvent::MouseButtonRelease: release(); return true;
    case QEvent::MouseButtonDblClick: viewer_.fit(); return true;
    case QEvent::Leave: move({-1, -1}); return false;
    case QEvent::Wheel: {
      const auto& wheel = *static_cast<QWheelEvent*>(event);
      constexpr double kEighthsPerDoubling = 360;
      zoomBy(std::exp2(wheel.angleDelta().y() / kEighthsPerDoubling), wheel.position());
      return true;
    }
    case QEvent::NativeGesture: {
      const auto& gesture = *static_cast<QNativeGestureEvent*>(event);
      if (gesture.gestureType() == Qt::ZoomNativeGesture)
        zoomBy(1 + gesture.value(), gesture.position());
      return true;
    }
    default: return false;
  }
}

Pointer::Gesture Pointer::gestureAt(const Cell& cell, QPointF place) const {
  constexpr double kGrip = 8;
  if (session_.showing().mode == Mode::Wipe &&
      std::abs(place.x() - viewer_.cells().front().clip.right()) < kGrip)
    return Gesture::Wipe;
  if (cell.title.contains(place)) return Gesture::Title;
  if (tool_ == Tool::Pan) return Gesture::Pan;
  return tool_ == Tool::Line ? Gesture::Line : Gesture::Region;
}

void Pointer::press(const QMouseEvent& event) {
  const QPointF place = event.position();
  const auto cell = viewer_.cellNear(place);
  if (!cell || event.button() == Qt::RightButton) return;
  press_ = {event.button() == Qt::LeftButton ? gestureAt(*cell, place) : Gesture::Pan, *cell, place,
            viewer_.mappingOf(*cell).toSource(place)};
}

void Pointer::move(QPointF place) {
  const auto cell = viewer_.cellNear(place);
  if (!cell || (press_ && place.x() < 0 && place.y() < 0)) return;
  Marks marks = session_.marks();
  if (press_) drag(*press_, place, marks);
  marks.cursor.reset();
  if (cell->clip.contains(place)) marks.cursor = pixelAt(viewer_.mappingOf(*cell).toSource(place));
  session_.setMarks(marks);

  constexpr std::array kCursors{Qt::ArrowCursor, Qt::SplitHCursor, Qt::CrossCursor, Qt::CrossCursor,
                                Qt::OpenHandCursor};
  viewer_.setCursor(
      kCursors.at(static_cast<std::size_t>(press_ ? press_->gesture : gestureAt(*cell, place))));
}

void Pointer::drag(Press& press, QPointF place, Marks& marks) {
  press.moved = press.moved ||
                (place - press.place).manhattanLength() >= QApplication::startDragDistance() / 2.0;
  if (!press.moved) return;
  const Mapping mapping = viewer_.mappingOf(press.cell);
  const QPoint from = nearestPixel(press.source, viewer_.extent());
  const QPoint to = nearestPixel(mapping.toSource(place), viewer_.extent());
  switch (press.gesture) {
    case Gesture::Pan: viewer_.hold(press.cell, press.source, place, mapping.zoom); break;
    case Gesture::Wipe:
      if (session_.showing().mode == Mode::Wipe) viewer_.moveWipe(place.x());
      break;
    case Gesture::Line: marks.line = QLineF(from, to).translated(0.5, 0.5); break;
    case Gesture::Region: {
      const QRect box = QRect::span(from, to);
      marks.region = Rect{box.x(), box.y(), box.width(), box.height()};
      break;
    }
    case Gesture::Title:
      // The drag takes the mouse, so no release will come.
      press_.reset();
      Q_EMIT draggedOut();
      break;
  }
}

void Pointer::release() {
  const std::optional<Press> press = std::exchange(press_, std::nullopt);
  if (!press || press->moved) return;
  Marks marks = session_.marks();
  if (press->gesture == Gesture::Line) marks.line.reset();
  if (press->gesture == Gesture::Region) marks.region.reset();
  if (const auto& census = session_.census(); census && press->gesture == Gesture::Pan)
    marks.object = census->table.objectAt({pixelAt(press->source).x(), pixelAt(press->source).y()});
  if (session_.explaining() && press->gesture != Gesture::Title && press->gesture != Gesture::Wipe)
    marks.explained = pixelAt(press->source);
  session_.setMarks(marks);
  // The pictures can lag behind the comparison for a moment.
  Comparison& comparison = session_.comparison();
  const bool current = session_.showing().mode == comparison.mode() &&
                       press->cell.item < std::ssize(comparison.shots());
  if (current && comparison.mode() != Mode::Overlay &&
      (press->gesture == Gesture::Pan || press->gesture == Gesture::Title))
    comparison.pick(press->cell.item);
}

void Pointer::zoomBy(double factor, QPointF place) {
  const auto cell = viewer_.cellNear(place);
  if (!cell) return;
  const Mapping mapping = viewer_.mappingOf(*cell);
  viewer_.hold(*cell, mapping.toSource(place), place, mapping.zoom * factor);
}

}  // namespace limen::ui

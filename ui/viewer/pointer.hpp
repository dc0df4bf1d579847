#pragma once

#include <QMouseEvent>
#include <QObject>

#include "ui/viewer/viewer.hpp"

namespace limen::ui {

enum class Tool : std::uint8_t { Pan, Line, Region };

/// What the mouse does in the viewer.
class Pointer : public QObject {
  Q_OBJECT

 public:
  Pointer(Viewer& viewer, Session& session);

  Tool tool() const { return tool_; }
  void setTool(Tool tool) { tool_ = tool; }

 Q_SIGNALS:
  /// A pane's title has been dragged.
  void draggedOut();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Gesture : std::uint8_t { Pan, Wipe, Line, Region, Title };

  struct Press {
    Gesture gesture;
    Cell cell;
    QPointF place;
    QPointF source;
    bool moved = false;
  };

  Gesture gestureAt(const Cell& cell, QPointF place) const;
  void press(const QMouseEvent& event);
  void move(QPointF place);
  void drag(Press& press, QPointF place, Marks& marks);
  void release();
  void zoomBy(double factor, QPointF place);

  Viewer& viewer_;
  Session& session_;
  Tool tool_ = Tool::Pan;
  std::optional<Press> press_;
};

}  // namespace limen::ui

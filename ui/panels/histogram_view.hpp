#pragma once

#include <QWidget>

#include "ui/model/session.hpp"
#include "ui/plots/histogram_plot.hpp"

namespace limen::ui {

/// The histogram on screen. Drag a level to set it, drag elsewhere to light up those pixels, scroll
/// to zoom, and double-click to see all of it.
class HistogramView : public QWidget {
  Q_OBJECT

 public:
  explicit HistogramView(Session& session);

  /// Valid until the session's inspection changes.
  std::optional<HistogramPlot> plot() const;
  Axes axesOf(const HistogramPlot& plot) const { return plot.axes(box(), font()); }
  /// The stage whose levels are on show, if they can be set.
  const Stage* adjustable() const;
  bool logarithmic() const;
  void setLogarithmic(bool logarithmic);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  QRectF box() const { return QRectF(rect()).adjusted(8, 2, -6, -6); }
  std::optional<std::size_t> markerNear(const HistogramPlot& plot, double x) const;
  void moveMarker(const HistogramPlot& plot, std::size_t marker, double value);
  void brush(std::optional<Range> range);

  Session& session_;
  std::vector<HistogramPlot::Marker> markers_;  ///< As last seen, to tell when they move.
  /// Ridges crowd near zero, so theirs starts logarithmic.
  bool logarithmicForRidges_ = true;
  bool logarithmicForValues_ = false;
  std::optional<Range> zoom_;
  std::optional<HistogramSubject> zoomed_;
  std::optional<std::size_t> dragged_;
  std::optional<double> brushStart_;
};

}  // namespace limen::ui

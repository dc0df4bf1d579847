#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/model/session.hpp"
#include "ui/viewer/camera.hpp"
#include "ui/viewer/layout.hpp"
#include "ui/viewer/surface.hpp"

namespace limen::ui {

/// Shows the session's pictures in panes with one pan, zoom and cursor. Pointer takes the input.
class Viewer : public QWidget {
  Q_OBJECT

 public:
  explicit Viewer(Session& session);

  std::vector<Cell> cells() const;
  /// The cell under a point, or else the first. Nothing while there is no picture.
  std::optional<Cell> cellNear(QPointF place) const;
  QString titleOf(const Cell& cell) const;
  /// Null unless the cell shows those very objects.
  const Census* censusIn(const Cell& cell) const;
  Size extent() const { return extent_; }
  Mapping mappingOf(const Cell& cell) const {
    return camera_.mapping(extent_, cell.viewport, devicePixelRatioF());
  }

  /// Device pixels for each source pixel.
  double zoom() const;
  void fit();
  void setZoom(double devicePixels);
  /// Puts a point of the source at a place in a cell.
  void hold(const Cell& cell, QPointF source, QPointF place, double zoom);
  /// Pans to a point of the source, if it is out of view.
  void reveal(QPointF source);
  void moveWipe(double x);

  bool usesInterop() const { return session_.usesGpu() && whyNoInterop_.isEmpty(); }
  /// Why a GPU's frames go through the host.
  const QString& whyNoInterop() const { return whyNoInterop_; }

 Q_SIGNALS:
  void zoomChanged();
  void pathChanged();
  void painted();

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  SurfaceClient surfaceClient();
  void cover(QWidget& layer);
  void chooseSurface();
  void takeShowing();
  void recompose();
  Scene scene(QSize size, Backend& backend) const;
  void annotate(QPainter& painter);
  void drawTitle(QPainter& painter, const Cell& cell) const;

  Session& session_;
  Camera camera_;
  Size extent_{1, 1};
  double wipe_ = 0.5;
  bool second_ = false;
  QTimer flicker_;
  // What was last drawn, to tell what has changed.
  std::optional<Range> brush_;
  QStringList captions_;
  std::pair<Port, int> selection_;
  /// Kept while only the annotations change.
  Image frame_;
  Surface* raster_ = nullptr;
  /// Made when first needed, and then only hidden: losing it would rebuild the whole window.
  Surface* interop_ = nullptr;
  QWidget* annotations_ = nullptr;
  QString whyNoInterop_;
};

}  // namespace limen::ui

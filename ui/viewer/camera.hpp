#pragma once

#include <QPointF>
#include <QRectF>
#include <algorithm>
#include <cmath>

#include "core/view/picture.hpp"

namespace limen::ui {

/// One pane's view of the source, in the widget's coordinates.
struct Mapping {
  QPointF corner;
  double zoom = 1;

  QPointF toWidget(QPointF source) const { return corner + source * zoom; }
  QRectF toWidget(Rect source) const {
    return {toWidget(QPointF(source.x, source.y)), QSizeF(source.width, source.height) * zoom};
  }
  QPointF toSource(QPointF widget) const { return (widget - corner) / zoom; }
};

/// The pan and zoom that all panes share.
class Camera {
 public:
  static constexpr double kMostZoom = 64;

  /// Fits the image until it is panned or zoomed.
  void fit() { zoom_.reset(); }

  Mapping mapping(Size extent, const QRectF& viewport, double pixelRatio) const {
    const double zoom = zoom_.value_or(fitting(extent, viewport));
    const QPointF centre = zoom_ ? centre_ : QPointF(extent.width, extent.height) / 2;
    // On whole device pixels, or the image would shimmer as it pans.
    return {QPointF(((viewport.center() - centre * zoom) * pixelRatio).toPoint()) / pixelRatio,
            zoom};
  }

  /// Puts the source point `held` at `place`. Zooming out as far as it goes fits the image.
  void hold(QPointF held, QPointF place, double zoom, Size extent, const QRectF& viewport) {
    const double least = std::min(fitting(extent, viewport), 0.5);
    zoom_ = std::clamp(zoom, least, kMostZoom);
    const QPointF centre = held + (viewport.center() - place) / *zoom_;
    centre_ = {std::clamp<double>(centre.x(), 0, extent.width),
               std::clamp<double>(centre.y(), 0, extent.height)};
    if (zoom < least && least == fitting(extent, viewport)) fit();
  }

 private:
  static double fitting(Size extent, const QRectF& viewport) {
    return std::min(zoomToFit(extent, {static_cast<int>(viewport.width()),
                                       static_cast<int>(viewport.height())}),
                    kMostZoom);
  }

  std::optional<double> zoom_;
  QPointF centre_;
};

}  // namespace limen::ui

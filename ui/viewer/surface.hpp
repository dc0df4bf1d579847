#pragma once

#include <QPainter>
#include <QWidget>
#include <functional>
#include <optional>

#include "kernels/backend.hpp"

namespace limen::ui {

/// Where a surface gets its frames.
struct SurfaceClient {
  /// Calls `use` with the finished frame of this size in device pixels, if there is one.
  std::function<void(QSize size, const std::function<void(const Image&, Backend&)>& use)> withFrame;
  std::function<void(const QString& reason)> interopFailed;
};

class Surface {
 public:
  Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  virtual ~Surface() = default;

  virtual QWidget& widget() = 0;
  /// Shows a new frame, where nothing else about the view has changed.
  virtual void showNewFrame() = 0;
};

/// Works anywhere, with or without OpenGL.
Surface* makeRasterSurface(SurfaceClient client, QWidget* parent);

/// Takes frames from CUDA straight to the screen. Only for when `whyNoInterop` gives nothing.
Surface* makeInteropSurface(SurfaceClient client, QWidget* parent);

/// A transparent layer to go over a surface, so that annotations look the same on every path.
QWidget* makeAnnotationLayer(std::function<void(QPainter&)> annotate, QWidget* parent);

/// Tries it out, since a QOpenGLWidget crashes where there is no OpenGL.
std::optional<QString> whyNoInterop();

}  // namespace limen::ui

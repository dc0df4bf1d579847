#include <QGuiApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLTexture>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWidget>
#include <array>

#include "kernels/view/interop.hpp"
#include "ui/theme.hpp"
#include "ui/viewer/surface.hpp"

namespace limen::ui {
namespace {

/// The order of the members lets the link go before its texture.
struct SharedTexture {
  QOpenGLTexture texture{QOpenGLTexture::Target2D};
  std::unique_ptr<TextureLink> link;

  explicit SharedTexture(Size size) {
    texture.setFormat(QOpenGLTexture::RGBA8_UNorm);
    texture.setSize(size.width, size.height);
    texture.setMinMagFilters(QOpenGLTexture::Nearest, QOpenGLTexture::Nearest);
    texture.allocateStorage(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8);
    link = TextureLink::to(texture.textureId());
  }
};

class InteropSurface : public QOpenGLWidget, public Surface {
 public:
  InteropSurface(SurfaceClient client, QWidget* parent)
      : QOpenGLWidget(parent), client_(std::move(client)) {}
  InteropSurface(const InteropSurface&) = delete;
  InteropSurface& operator=(const InteropSurface&) = delete;

  ~InteropSurface() override {
    disconnect(contextGoing_);
    release();
  }

  QWidget& widget() override { return *this; }

  // After update(), Qt would clear and upload the window's raster pixels over the whole widget
  // whenever a panel changes too. Any small change has it composite the framebuffer as it stands.
  void showNewFrame() override {
    if (!isValid() || !isVisible()) return update();
    makeCurrent();
    const QSize pixels = size() * devicePixelRatioF();
    context()->functions()->glViewport(0, 0, pixels.width(), pixels.height());
    paintGL();
    context()->functions()->glFlush();
    parentWidget()->update(0, 0, 1, 1);
  }

 protected:
  void initializeGL() override {
    contextGoing_ =
        connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release(); });
    blitter_.create();
    blitter_.setRedBlueSwizzle(true);
  }

  void paintGL() override {
    QOpenGLFunctions& gl = *context()->functions();
    std::array<GLint, 4> viewport{};
    gl.glGetIntegerv(GL_VIEWPORT, viewport.data());
    const QColor canvas = Theme::current().canvas;
    gl.glClearColor(canvas.redF(), canvas.greenF(), canvas.blueF(), 1);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    client_.withFrame({viewport[2], viewport[3]}, [this](const Image& frame, Backend& /*backend*/) {
      try {
        draw(frame);
      } catch (const DeviceError& error) {
        client_.interopFailed(error.what());
      }
    });
  }

 private:
  void draw(const Image& frame) {
    if (!shared_ || Size{shared_->texture.width(), shared_->texture.height()} != frame.size())
      shared_.emplace(frame.size());
    shared_->link->fill(frame);
    blitter_.bind();
    blitter_.blit(shared_->texture.textureId(), QMatrix4x4(), QOpenGLTextureBlitter::OriginTopLeft);
    blitter_.release();
  }

  void release() {
    makeCurrent();
    shared_.reset();
    blitter_.destroy();
    doneCurrent();
  }

  SurfaceClient client_;
  std::optional<SharedTexture> shared_;
  QOpenGLTextureBlitter blitter_;
  QMetaObject::Connection contextGoing_;
};

}  // namespace

Surface* makeInteropSurface(SurfaceClient client, QWidget* parent) {
  return new InteropSurface(std::move(client), parent);
}

std::optional<QString> whyNoInterop() {
  QString noOpenGl = QGuiApplication::translate("Viewer", "this display has no OpenGL");
  if (QStringList{"offscreen", "minimal", "vnc", "linuxfb"}.contains(
          QGuiApplication::platformName()))
    return noOpenGl;
  QOffscreenSurface surface;
  surface.create();
  QOpenGLContext context;
  if (!context.create() || !context.makeCurrent(&surface)) return noOpenGl;
  try {
    const SharedTexture trial({1, 1});
    return std::nullopt;
  } catch (const DeviceError& error) {
    return error.what();
  }
}

}  // namespace limen::ui

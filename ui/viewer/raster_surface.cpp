#include "ui/model/qt_images.hpp"
#include "ui/theme.hpp"
#include "ui/viewer/surface.hpp"

namespace limen::ui {
namespace {

class RasterSurface : public QWidget, public Surface {
 public:
  RasterSurface(SurfaceClient client, QWidget* parent)
      : QWidget(parent), client_(std::move(client)) {
    setAttribute(Qt::WA_OpaquePaintEvent);
  }

  QWidget& widget() override { return *this; }
  void showNewFrame() override { update(); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    bool drawn = false;
    client_.withFrame(size() * devicePixelRatioF(), [&](const Image& frame, Backend& backend) {
      painter.drawImage(QRectF(QPointF(), QSizeF(frame.width, frame.height) / devicePixelRatioF()),
                        qImageOf(backend.download(frame)));
      drawn = true;
    });
    if (!drawn) painter.fillRect(rect(), Theme::current().canvas);
  }

 private:
  SurfaceClient client_;
};

class AnnotationLayer : public QWidget {
 public:
  AnnotationLayer(std::function<void(QPainter&)> annotate, QWidget* parent)
      : QWidget(parent), annotate_(std::move(annotate)) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    annotate_(painter);
  }

 private:
  std::function<void(QPainter&)> annotate_;
};

}  // namespace

QWidget* makeAnnotationLayer(std::function<void(QPainter&)> annotate, QWidget* parent) {
  return new AnnotationLayer(std::move(annotate), parent);
}

Surface* makeRasterSurface(SurfaceClient client, QWidget* parent) {
  return new RasterSurface(std::move(client), parent);
}

}  // namespace limen::ui

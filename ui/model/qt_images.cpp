#include "ui/model/qt_images.hpp"

#include <QPainter>

namespace limen::ui {
namespace {

/// Copies the first `channels` of each pixel's `stored` samples.
template <class T>
Image copySamples(const QImage& pixels, int stored, int channels) {
  Image image = Image::onHost({pixels.width(), pixels.height()}, kPixelTypeOf<T>, channels);
  for (int y = 0; y < image.height; ++y) {
    const auto* from = reinterpret_cast<const T*>(pixels.constScanLine(y));
    T* to = image.row<T>(y);
    for (int x = 0; x < image.width; ++x, from += stored) to = std::copy_n(from, channels, to);
  }
  return image;
}

}  // namespace

QImage qImageOf(const Image& colours) {
  const auto release = [](void* owner) { delete static_cast<Buffer*>(owner); };
  return {colours.row<const uchar>(0),
          colours.width,
          colours.height,
          colours.stride,
          QImage::Format_RGB32,
          release,
          new Buffer(colours.storage)};
}

Image imageOf(const QImage& pixels) {
  const bool deep = pixels.depth() > 32 || pixels.format() == QImage::Format_Grayscale16;
  QImage flat = pixels.convertToFormat(deep ? QImage::Format_RGBA64 : QImage::Format_RGBA8888);
  if (pixels.hasAlphaChannel()) {
    flat.setDevicePixelRatio(1);
    QPainter painter(&flat);
    painter.setCompositionMode(QPainter::CompositionMode_DestinationOver);
    painter.fillRect(flat.rect(), Qt::white);
  }
  const int channels = flat.allGray() ? 1 : 3;
  return deep ? copySamples<std::uint16_t>(flat, 4, channels)
              : copySamples<std::uint8_t>(flat, 4, channels);
}

Image rgbOf(const QImage& colours) {
  return copySamples<std::uint8_t>(colours.convertToFormat(QImage::Format_RGB888), 3, 3);
}

}  // namespace limen::ui

#include "kernels/image.hpp"

#include <array>
#include <format>
#include <stdexcept>

namespace limen {

std::string_view nameOf(PixelType type) {
  constexpr std::array kNames{"uint8", "uint16", "float32", "int16", "int32", "float64"};
  return kNames.at(static_cast<std::size_t>(type));
}

void checkLimits(Size size) {
  if (size.width < 1 || size.height < 1 || size.width > kMaxSide || size.height > kMaxSide ||
      size.pixels() > kMaxPixels) {
    throw std::length_error(
        std::format("an image of {} x {} pixels is outside the limits: 1 to {} a side, {} in all",
                    size.width, size.height, kMaxSide, kMaxPixels));
  }
}

Image Image::allocate(BufferPool& pool, Memory memory, Size size, PixelType type, int channels) {
  checkLimits(size);
  Image image;
  static_cast<Size&>(image) = size;
  image.channels = channels;
  image.type = type;
  image.stride = std::int64_t{size.paddedWidth()} * image.pixelBytes();
  image.memory = memory;
  image.storage = pool.take(image.bytes());
  image.data = static_cast<std::byte*>(image.storage.get());
  return image;
}

Image Image::onHost(Size size, PixelType type, int channels) {
  // A pool of its own, which goes when the image does.
  return allocate(*BufferPool::forHost(), Memory::Host, size, type, channels);
}

}  // namespace limen

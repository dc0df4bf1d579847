#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "kernels/buffer_pool.hpp"
#include "kernels/host_device.hpp"

namespace limen {

/// Files hold the first three. The others carry exact gradients, magnitudes and labels.
enum class PixelType : std::uint8_t { U8, U16, F32, I16, I32, F64 };

std::string_view nameOf(PixelType type);

template <class T>
constexpr PixelType kPixelTypeOf = std::is_same_v<T, std::uint8_t>    ? PixelType::U8
                                   : std::is_same_v<T, std::uint16_t> ? PixelType::U16
                                   : std::is_same_v<T, float>         ? PixelType::F32
                                   : std::is_same_v<T, std::int16_t>  ? PixelType::I16
                                   : sizeof(T) == 4                   ? PixelType::I32
                                                                      : PixelType::F64;

LIMEN_HD constexpr int bytesOf(PixelType type) {
  if (type == PixelType::U8) return 1;
  if (type == PixelType::U16 || type == PixelType::I16) return 2;
  return type == PixelType::F64 ? 8 : 4;
}

/// Calls `body(T{})` with the C++ type of a uint8, uint16 or float32 image.
template <class Body>
decltype(auto) withPixelType(PixelType type, Body&& body) {
  if (type == PixelType::U8) return body(std::uint8_t{});
  if (type == PixelType::U16) return body(std::uint16_t{});
  return body(float{});
}

/// The same for any image.
LIMEN_EITHER_SIDE
template <class Body>
LIMEN_HD decltype(auto) withStoredType(PixelType type, Body&& body) {
  switch (type) {
    case PixelType::U8: return body(std::uint8_t{});
    case PixelType::U16: return body(std::uint16_t{});
    case PixelType::F32: return body(float{});
    case PixelType::I16: return body(std::int16_t{});
    case PixelType::I32: return body(std::int32_t{});
    default: return body(double{});
  }
}

/// Rows are stored in whole blocks of this many pixels, so that no vector loop needs a tail.
/// Kernels may read and write the padding; its contents mean nothing.
constexpr int kBlockPixels = 64;

constexpr int kMaxSide = 1 << 24;
/// So that any count of pixels fits in 32 bits.
constexpr std::int64_t kMaxPixels = UINT32_MAX;

struct Size {
  int width = 0;
  int height = 0;

  LIMEN_HD std::int64_t pixels() const { return std::int64_t{width} * height; }
  LIMEN_HD int paddedWidth() const { return roundUp(width, kBlockPixels); }
  bool operator==(const Size&) const = default;
};

/// Throws std::length_error for a size that is empty or past the limits.
void checkLimits(Size size);

struct Point {
  int x = 0;
  int y = 0;

  bool operator==(const Point&) const = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rect&) const = default;
};

/// Pixels that something else owns, with channels interleaved.
struct ImageView : Size {
  int channels = 1;
  PixelType type = PixelType::U8;
  std::int64_t stride = 0;  ///< Bytes from one row to the next, fewer than 2^31.
  std::byte* data = nullptr;

  template <class T>
  LIMEN_HD T* row(int y) const {
#ifdef __CUDA_ARCH__
    // One instruction, in place of five.
    return reinterpret_cast<T*>(data + std::uint64_t{unsigned(y)} * unsigned(stride));
#else
    return reinterpret_cast<T*>(data + y * stride);
#endif
  }

  /// One sample of any pixel type. Every type fits a double exactly.
  LIMEN_HD double at(int x, int y, int channel = 0) const {
    double value = 0;
    withStoredType(type,
                   [&](auto pixel) { value = row<decltype(pixel)>(y)[x * channels + channel]; });
    return value;
  }

  /// A part that lies inside the image. Its rows are not aligned, so only histograms take one.
  LIMEN_HD ImageView part(Rect rect) const {
    return {{rect.width, rect.height},
            channels,
            type,
            stride,
            row<std::byte>(rect.y) + std::int64_t{rect.x} * pixelBytes()};
  }

  LIMEN_HD Size size() const { return {width, height}; }
  LIMEN_HD int pixelBytes() const { return channels * bytesOf(type); }
  std::size_t rowBytes() const { return static_cast<std::size_t>(width) * pixelBytes(); }
  std::size_t bytes() const { return static_cast<std::size_t>(stride) * height; }
};

enum class Memory : std::uint8_t { Host, Device };

/// A view that shares ownership of its pixels. Once filled, an image is never changed.
struct Image : ImageView {
  Memory memory = Memory::Host;
  Buffer storage;

  /// Uninitialised pixels. Checks the limits first.
  static Image allocate(BufferPool& pool, Memory memory, Size size, PixelType type, int channels);
  static Image onHost(Size size, PixelType type, int channels = 1);

  explicit operator bool() const { return data != nullptr; }
};

}  // namespace limen

#pragma once

#include <cstdint>

#include "kernels/image.hpp"

namespace limen::cuda {

constexpr int kWordBits = 32;

/// One bit a pixel, lowest bit first. Bits past the image's width are zero.
struct BitPlane {
  std::uint32_t* data = nullptr;
  int words = 0;  ///< In a row.
  int height = 0;

  BitPlane() = default;
  BitPlane(std::uint32_t* storage, Size size) : data(storage), words(size.paddedWidth() / kWordBits), height(size.height) {}

  static std::size_t wordsFor(Size size) { return std::size_t{1} * size.paddedWidth() / kWordBits * size.height; }

  __device__ std::uint32_t at(int word, int y) const { return y < height ? data[std::int64_t{y} * words + word] : 0; }
  __device__ std::uint8_t& octet(int x, int y) const {
    return reinterpret_cast<std::uint8_t*>(data + std::int64_t{y} * words)[x / 8];
  }
};

/// Which of the eight pixels from x on lie inside the image.
__device__ __forceinline__ unsigned insideBits(int x, int width) {
  return x < 0 ? 0 : 0xFFU >> min(max(x + 8 - width, 0), 8);
}

}  // namespace limen::cuda

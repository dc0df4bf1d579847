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
  BitPlane(std::uint32_t* storage, Size size)
      : data(storage), words(size.paddedWidth() / kWordBits), height(size.height) {}

  static std::size_t wordsFor(Size size) {
    return std::size_t{1} * size.paddedWidth() / kWordBits * size.height;
  }

  __device__ std::uint32_t at(int word, int y) const {
    return y < height ? data[y * words + word] : 0;
  }
  __device__ std::uint8_t* octets() const { return reinterpret_cast<std::uint8_t*>(data); }
  __device__ std::uint32_t octetIndex(unsigned x, unsigned y) const {
    return y * words * sizeof(*data) + x / 8;
  }
};

__device__ __forceinline__ std::uint32_t runStarts(std::uint32_t bits) {
  return bits & ~(bits << 1);
}
__device__ __forceinline__ int runCount(std::uint32_t bits) { return __popc(runStarts(bits)); }

/// The number of the run that holds the lowest bit of `mark`, or else of the last run before it.
__device__ __forceinline__ int runAt(std::uint32_t bits, std::uint32_t mark) {
  return __popc(runStarts(bits) & (mark ^ (mark - 1))) - 1;
}

/// Removes the lowest run from a word, and returns it.
__device__ __forceinline__ std::uint32_t takeRun(std::uint32_t& bits) {
  const std::uint32_t run = bits & ~(bits + (bits & -bits));
  bits ^= run;
  return run;
}

/// Which of the eight pixels from x on lie inside the image.
__device__ __forceinline__ unsigned insideBits(int x, int width) {
  return x < 0 ? 0 : 0xFFU >> min(max(x + 8 - width, 0), 8);
}

}  // namespace limen::cuda

#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/image.hpp"
#include "kernels/rules/gray.hpp"
#include "kernels/rules/levels.hpp"

// A thread works on eight pixels of a row: one wide load, and one byte of a bit plane.

namespace limen::cuda {

constexpr int kOctet = 8;

template <class T, int Count = kOctet>
struct alignas(sizeof(T) * kOctet < 16 ? 8 : 16) Octet {
  T values[Count];

  __device__ T& operator[](int i) { return values[i]; }
  __device__ const T& operator[](int i) const { return values[i]; }
};

template <class T>
__device__ __forceinline__ Octet<T>& octetAt(const ImageView& image, int x, int y) {
  return *reinterpret_cast<Octet<T>*>(image.row<T>(y) + x);
}

/// Turns four 8-bit pixels into four of a mask.
class ByteThreshold {
 public:
  __device__ ByteThreshold(float level, Foreground foreground)
      : cuts_(level >= 0 && level < 255 ? static_cast<std::uint32_t>(level) * 0x01010101U : ~0U),
        flip_(isForeground(0, level, foreground) ? ~0U : 0) {}

  __device__ std::uint32_t operator()(std::uint32_t four) const {
    return __vcmpgtu4(four, cuts_) ^ flip_;
  }

 private:
  std::uint32_t cuts_, flip_;
};

/// A gray rule, with its weights also paired for two-way dot products on 8-bit pixels. They are
/// doubled, which leaves the result in the upper half of each sum.
struct PackedGray : GrayRule {
  std::uint32_t redGreen = red << 1 | green << 17;
  std::uint32_t greenBlue = green << 1 | blue << 17;
  std::uint32_t blueFirst = blue << 1;
  std::uint32_t redSecond = red << 17;
};

/// Eight gray or RGB pixels as loaded. Nothing waits for the load until they are turned gray.
template <class T>
struct SourceOctet {
  using Chunk = std::conditional_t<sizeof(T) == 1, uint2, uint4>;
  static constexpr int kGrayChunks = sizeof(Octet<T>) / sizeof(Chunk);

  Chunk chunks[3 * kGrayChunks]{};

  __device__ __forceinline__ void load(const void* address, bool colour) {
    const auto* from = static_cast<const Chunk*>(address);
#pragma unroll
    for (int i = 0; i < 3 * kGrayChunks; ++i) {
      if (i < kGrayChunks || colour) chunks[i] = from[i];
    }
  }

  __device__ __forceinline__ Octet<T> gray(bool colour, const PackedGray& rule) const {
    if constexpr (sizeof(T) == 1) {
      if (!colour) return bitCast<Octet<T>>(chunks[0]);
      const uint4 pairs = grayPairs(true, rule);
      return bitCast<Octet<T>>(
          uint2{__byte_perm(pairs.x, pairs.y, 0x6420), __byte_perm(pairs.z, pairs.w, 0x6420)});
    } else {
      const auto samples = bitCast<Octet<T, 3 * kOctet>>(chunks);
      Octet<T> result;
      const auto convert = [&] {
#pragma unroll
        for (int i = 0; i < kOctet; ++i)
          result[i] = rule(samples[3 * i], samples[3 * i + 1], samples[3 * i + 2]);
      };
      if (!colour) {
#pragma unroll
        for (int i = 0; i < kOctet; ++i) result[i] = samples[i];
      } else if (rule.isWeighted()) {
        convert();  // On a branch of its own, the usual rule compiles without the others.
      } else {
        convert();
      }
      return result;
    }
  }

  /// 8-bit gray, two pixels to a word.
  __device__ __forceinline__ uint4 grayPairs(bool colour, const PackedGray& rule) const {
    if (!colour) {
      return {__byte_perm(chunks[0].x, 0, 0x4140), __byte_perm(chunks[0].x, 0, 0x4342),
              __byte_perm(chunks[0].y, 0, 0x4140), __byte_perm(chunks[0].y, 0, 0x4342)};
    }
    const auto four = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
      constexpr std::uint32_t kHalf = GrayRule::kOne;
      return uint2{
          __byte_perm(__dp2a_hi(rule.blueFirst, a, __dp2a_lo(rule.redGreen, a, kHalf)),
                      __dp2a_lo(rule.greenBlue, b, __dp2a_hi(rule.redSecond, a, kHalf)), 0x7632),
          __byte_perm(__dp2a_lo(rule.blueFirst, c, __dp2a_hi(rule.redGreen, b, kHalf)),
                      __dp2a_hi(rule.greenBlue, c, __dp2a_lo(rule.redSecond, c, kHalf)), 0x7632)};
    };
    const uint2 first = four(chunks[0].x, chunks[0].y, chunks[1].x);
    const uint2 second = four(chunks[1].y, chunks[2].x, chunks[2].y);
    return {first.x, first.y, second.x, second.y};
  }
};

}  // namespace limen::cuda

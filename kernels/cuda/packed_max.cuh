#pragma once

#include "kernels/loops/windows.hpp"

namespace limen::cuda {

/// Pixels in words. With all bits flipped, the greatest is the least.
template <class T>
struct Packed {
  static constexpr int kPixels = 4 / sizeof(T);

  /// The GPU compares halves of words but not bytes. The high byte of a half comes out right
  /// whatever the low one holds, so `even` has the low bytes moved up.
  std::uint32_t odd = 0, even = 0;

  Packed() = default;
  __device__ explicit Packed(std::uint32_t word) : odd(word), even(word << 8) {}

  __device__ Packed operator|(const Packed& other) const {
    Packed greater;
    greater.odd = sizeof(T) == 4 ? max(odd, other.odd) : __vmaxu2(odd, other.odd);
    greater.even = __vmaxu2(even, other.even);
    return greater;
  }

  __device__ std::uint32_t word() const {
    return sizeof(T) == 1 ? __byte_perm(even, odd, 0x7351) : odd;
  }
};

/// The rest is zero.
template <class T, int N>
__device__ loops::Block<std::uint32_t, N> firstPixels(loops::Block<std::uint32_t, N> words,
                                                      int count) {
  constexpr int kPixels = Packed<T>::kPixels;
  words.fill([&](int i) {
    const int inside = min(max(count - i * kPixels, 0), kPixels);
    return words[i] & __funnelshift_lc(~0U, 0, 8 * sizeof(T) * inside);
  });
  return words;
}

template <class T, int N>
struct Greatest {
  using Words = loops::Block<std::uint32_t, N>;

  Packed<T> parts[N];

  __device__ static Greatest of(const Words& keys) {
    Greatest result;
#pragma unroll
    for (int i = 0; i < N; ++i) result.parts[i] = Packed<T>(keys[i]);
    return result;
  }

  __device__ static Greatest of(Words pixels, const loops::MaxWindow& job) {
    pixels.fill([&](int i) { return job.keysOf<T>(pixels[i]); });
    return of(pixels);
  }

  __device__ Greatest operator|(Greatest other) const {
#pragma unroll
    for (int i = 0; i < N; ++i) other.parts[i] = parts[i] | other.parts[i];
    return other;
  }

  /// The greatest of all.
  __device__ std::uint32_t pixel() const {
    Packed<T> all = parts[0];
#pragma unroll
    for (int i = 1; i < N; ++i) all = all | parts[i];
    if constexpr (sizeof(T) == 4) return all.odd;
    const std::uint32_t two = sizeof(T) == 1 ? __vmaxu2(all.odd, all.even) : all.odd;
    return max(two, two << 16) >> (32 - 8 * sizeof(T));
  }

  __device__ Words words() const {
    Words result;
    result.fill([&](int i) { return parts[i].word(); });
    return result;
  }
};

}  // namespace limen::cuda

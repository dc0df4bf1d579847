#pragma once

#include <algorithm>
#include <limits>

#include "kernels/image.hpp"
#include "kernels/rules/numbers.hpp"

// A block is a few pixels of a row: one wide load on a GPU, and a vector or more on a CPU. A loop
// written over blocks is quick on both.

namespace limen::loops {

template <class T, int N>
struct alignas(std::min<std::size_t>(sizeof(T) * N, 16)) Block {
  T values[N];

  LIMEN_HD T operator[](int i) const { return values[i]; }

  template <class ValueAt>
  LIMEN_HD void fill(ValueAt valueAt) {
#ifdef __CUDA_ARCH__
    Block whole;
    LIMEN_UNROLL
    for (int i = 0; i < N; ++i) whole.values[i] = valueAt(i);
    *this = whole;
#else
    LIMEN_LANES
    for (int i = 0; i < N; ++i) values[i] = valueAt(i);
#endif
  }
};

#ifdef __CUDA_ARCH__
/// Left to itself, nvcc spends three instructions on each byte that it takes out of a word.
template <int N>
  requires(N % 4 == 0)
struct alignas(std::min(N, 16)) Block<std::uint8_t, N> {
  std::uint32_t words[N / 4];

  LIMEN_HD std::uint8_t operator[](int i) const {
    const std::uint32_t byte = __byte_perm(words[i / 4], 0, 0x4440 + i % 4);
    __builtin_assume(byte <= UINT8_MAX);
    return static_cast<std::uint8_t>(byte);
  }

  template <class ValueAt>
  LIMEN_HD void fill(ValueAt valueAt) {
    const auto pairAt = [&](int i) {
      const std::uint32_t first = valueAt(i);
      return __byte_perm(first, valueAt(i + 1), 0x40);
    };
    Block whole;
    LIMEN_UNROLL
    for (int i = 0; i < N; i += 4) {
      const std::uint32_t low = pairAt(i);
      whole.words[i / 4] = __byte_perm(low, pairAt(i + 2), 0x5410);
    }
    *this = whole;
  }
};
#endif

// A GPU loads a block at once, and computes with a whole register for each unsigned pixel. On a CPU
// that copy would be a detour, and those lanes too wide.
#ifdef __CUDA_ARCH__
template <class T, int N>
using Loaded = const Block<T, N>;
template <class T>
using Lane = std::uint32_t;
#else
template <class T, int N>
using Loaded = const Block<T, N>&;
template <class T>
using Lane = T;
#endif

template <class T, int N>
LIMEN_HD Block<T, N>& blockAt(const ImageView& image, int block, int y) {
  return image.row<Block<T, N>>(y)[block];
}

template <int N>
Size blocksOf(Size size) {
  return {size.paddedWidth() / N, size.height};
}

/// The nearest value that a pixel can hold, with ties to even.
template <class T>
LIMEN_HD T saturated(float value) {
  if constexpr (std::is_floating_point_v<T>) {
    return canonical(value);
  } else {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == 1) {
      std::uint32_t byte;
      asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(byte) : "f"(value));
      __builtin_assume(byte <= UINT8_MAX);
      return static_cast<T>(byte);
    }
#endif
    constexpr float kGreatest = std::numeric_limits<T>::max();
    const float low = value > 0 ? value : 0;
    return static_cast<T>(bitCast<std::uint32_t>((low < kGreatest ? low : kGreatest) + 0x1p23F));
  }
}

LIMEN_HD std::uint8_t maskValue(bool set) { return set ? 255 : 0; }

/// Puts a value in a back end's memory, without the wait of a copy.
template <class T>
struct Store {
  T* place;
  T value;

  LIMEN_HD void operator()(int /*x*/, int /*y*/) const { *place = value; }
};

/// A rule takes a pixel of `a`, and may take that of `b` or its own place too. One that an earlier
/// loop has left in memory stands behind another, whose `loaded()` fetches it.
template <class Out, class A, class B, int N, class Rule>
struct MapPixels {
  ImageView a, b, out;
  Rule rule;

  LIMEN_HD void operator()(int block, int y) const {
    if constexpr (requires { rule.loaded(); }) {
      apply(rule.loaded(), block, y);
    } else {
      apply(rule, block, y);
    }
  }

  template <class Ready>
  LIMEN_HD void apply(const Ready& ready, int block, int y) const {
    if constexpr (!requires { Rule::kIsBareCopy; }) readAhead(&blockAt<A, N>(a, block, y));
    // A store to a line that is not in the cache waits for it too.
    readAhead(&blockAt<Out, N>(out, block, y));
    Loaded<A, N> first = blockAt<A, N>(a, block, y);
    Loaded<B, N> second = blockAt<B, N>(b, block, y);
    blockAt<Out, N>(out, block, y).fill([&](int i) {
      return valueBy(ready, first[i], second[i], block * N + i, y);
    });
  }

  template <class Ready>
  LIMEN_HD static auto valueBy(const Ready& ready, A first, [[maybe_unused]] B second,
                               [[maybe_unused]] int x, [[maybe_unused]] int y) {
    if constexpr (std::is_invocable_v<Ready, A>) {
      return ready(first);
    } else if constexpr (std::is_invocable_v<Ready, A, B>) {
      return ready(first, second);
    } else {
      return ready(first, x, y);
    }
  }
};

}  // namespace limen::loops

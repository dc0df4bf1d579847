#pragma once

#include <type_traits>

#include "kernels/cuda/column_reader.cuh"
#include "kernels/filters.hpp"

namespace limen::cuda {

template <int N>
using Words = loops::Block<std::uint32_t, N>;

/// Reads N pixels as words. Otherwise nvcc takes 16-bit ones apart, only to pair them up again.
template <class T, int N>
struct WordReader : ColumnReader<std::uint32_t, N * sizeof(T) / 4> {
  __device__ WordReader(const ImageView& image, int x)
      : WordReader::ColumnReader(image, x / (4 / sizeof(T))) {}
};

/// A pixel that enters a window and the one that leaves it. Side by side in a word, one instruction
/// takes both out and adds them.
template <class T>
struct Swap {
  std::uint32_t word;

  template <int N>
  __device__ static Swap at(int i, Words<N> entering, Words<N> leaving) {
    const int byte = i * sizeof(T);
    return {__byte_perm(entering[byte / 4], leaving[byte / 4],
                        (sizeof(T) == 1 ? 0x4040 : 0x5410) + byte % 4 * 0x1111)};
  }

  __device__ int weighted(int ofEntering, int ofLeaving) const {
    const int weights = (ofLeaving & 0xFF) << 8 | (ofEntering & 0xFF);
    int dot;
    if constexpr (sizeof(T) == 1) {
      asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(dot) : "r"(word), "r"(weights));
    } else {
      asm("dp2a.lo.u32.s32 %0, %1, %2, 0;" : "=r"(dot) : "r"(word), "r"(weights));
    }
    return dot;
  }
};

/// A sum of pixels, and perhaps of their squares. Shuffles and shared memory take words, so for
/// those it is split into limbs. The limbs of 1,024 sums add up without carries.
template <class Sum, class Square, bool Squares>
struct PixelSums {
  static constexpr int kSumLimbs = sizeof(Sum) / 4;
  static constexpr int kLimbs = kSumLimbs + (Squares ? sizeof(Square) / 4 : 0);
  struct alignas(kLimbs == 3 ? 4 : 4 * kLimbs) Limbs {
    std::uint32_t words[kLimbs];
  };

  Sum sum = 0;
  Square squares = 0;

  template <class T>
  __device__ void add(Swap<T> swap, int sign = 1) {
    const int change = swap.weighted(sign, -sign);
    sum += change;
    if constexpr (Squares) squares += Square{change} * swap.weighted(1, 1);
  }

  template <class Other>
  __device__ void operator+=(const Other& other) {
    sum += other.sum;
    if constexpr (Squares) squares += other.squares;
  }

  __device__ Limbs limbs() const {
    Limbs limbs;
    split(sum, limbs.words);
    if constexpr (Squares) split(squares, limbs.words + kSumLimbs);
    return limbs;
  }

  __device__ static PixelSums of(const Limbs& limbs) {
    return {joined<Sum>(limbs.words), Squares ? joined<Square>(limbs.words + kSumLimbs) : 0};
  }

 private:
  static constexpr int kLowBits = 21;
  static constexpr std::int64_t kMostRoot = (2LL * kMaxWindowRadius + 1) * UINT16_MAX;
  static_assert(kMostRoot * kMostRoot >> kLowBits <= INT32_MAX);

  template <class Whole>
  __device__ static void split(Whole whole, std::uint32_t* limbs) {
    limbs[0] = static_cast<std::uint32_t>(whole);
    if constexpr (sizeof(Whole) == 8) {
      limbs[0] %= 1 << kLowBits;
      limbs[1] = static_cast<std::uint32_t>(whole >> kLowBits);
    }
  }

  template <class Whole>
  __device__ static Whole joined(const std::uint32_t* limbs) {
    const Whole low = static_cast<int>(limbs[0]);
    if constexpr (sizeof(Whole) == 8) return low + (Whole{static_cast<int>(limbs[1])} << kLowBits);
    return low;
  }
};

template <class T>
using WideUnlessBytes = std::conditional_t<sizeof(T) == 1, std::int32_t, std::int64_t>;

/// Of up to eight columns of the widest window, and of all that window.
template <class T, bool Squares>
using ColumnSums = PixelSums<std::int32_t, WideUnlessBytes<T>, Squares>;
template <class T, bool Squares>
using WindowSums = PixelSums<WideUnlessBytes<T>, std::int64_t, Squares>;

}  // namespace limen::cuda

#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/rules/numbers.hpp"

namespace limen {

/// With a window's mean m and deviation s, dark foreground is whatever is at or below
///   m - meanShare * m + (deviations + deviationsAtWhite * m / (top + 1)) * s - offset.
/// For bright foreground, the values are first subtracted from `top`.
struct LocalRule {
  float meanShare = 0;
  float deviations = 0;
  float deviationsAtWhite = 0;
  float offset = 0;
  bool bright = false;
  float top = 255;
  /// Whether `top` follows a 16-bit image, as 12-bit data fills only the start of the range.
  bool fitsTop = false;
  /// 16-bit values below this are never foreground.
  int least = 0;

  bool needsSquares() const { return deviations != 0 || deviationsAtWhite != 0; }

  /// Takes the bits that are set in any pixel, or the greatest value.
  LIMEN_HD void fitTop(std::uint32_t bits) {
    if (fitsTop) top = static_cast<float>((1 << (highestBit(bits) + 1)) - 1);
  }

  /// 1 for dark foreground and -1 for bright. Branches would keep a CPU from using its vectors.
  LIMEN_HD float sign() const { return 1 - 2 * static_cast<float>(bright); }

  /// How far toward the background the level is from the mean. It is multiplied by the window's
  /// `area`, which keeps a flat window's terms exactly 0.
  float margin(double sum, double squares, int area) const {
    const Terms terms = termsOf(static_cast<float>(sum), area);
    return terms.fixed + terms.perDeviation * std::sqrt(spread(sum, squares, area));
  }

  template <bool Squares, class T, class Sum>
  LIMEN_HD bool marks(T value, Sum sum, std::uint64_t squares, int area) const {
    const float above = difference(Sum{value} * static_cast<unsigned>(area), sum);
    const Terms terms = termsOf(difference(sum, Sum{}), area);
    const float excess = std::fma(sign(), above, -terms.fixed);
    // Squares that keep their signs are in the same order as their roots, and cost less.
    const auto squared = [](float root) { return root * std::abs(root); };
    const bool within =
        Squares ? squared(excess) <= squared(terms.perDeviation) * spread(sum, squares, area)
                : excess <= 0;
    return (static_cast<int>(within) & static_cast<int>(sizeof(T) == 1 || value >= least)) != 0;
  }

 private:
  struct Terms {
    float fixed, perDeviation;
  };

  template <class Sum>
  LIMEN_HD static float difference(Sum more, Sum less) {
#ifndef __CUDA_ARCH__
    if constexpr (sizeof(Sum) == 8) return static_cast<float>(doubleOf(more) - doubleOf(less));
#endif
    return static_cast<float>(static_cast<std::make_signed_t<Sum>>(more - less));
  }

  LIMEN_HD Terms termsOf(float sum, int area) const {
    const auto count = static_cast<float>(area);
    // The window's light is `zero + sign() * sum`. Multiplied out, few steps depend on the sum.
    const float zero = static_cast<float>(bright) * top * count;
    const float perLight = deviationsAtWhite / (top + 1) / count;
    return {std::fma(-meanShare * sign(), sum, -(meanShare * zero + offset * count)),
            std::fma(perLight * sign(), sum, perLight * zero + deviations)};
  }

  /// The variance, times the area squared.
  LIMEN_HD static float spread(double sum, double squares, int area) {
    return std::abs(static_cast<float>(squares * area - sum * sum));
  }

  LIMEN_HD static float spread(std::uint64_t sum, std::uint64_t squares, int area) {
    return spread(doubleOf(sum), doubleOf(squares), area);
  }

  /// Of bytes, for which it is exact.
  LIMEN_HD static float spread(std::uint32_t sum, std::uint64_t squares, int area) {
#ifdef __CUDA_ARCH__
    // Left to itself, nvcc may widen the factors first, and multiply in five instructions.
    const auto product = [](std::uint32_t a, std::uint32_t b) {
      std::uint64_t wide;
      asm("mul.wide.u32 %0, %1, %2;" : "=l"(wide) : "r"(a), "r"(b));
      return wide;
    };
    const std::uint64_t low = product(unsigned(squares), area) - product(sum, sum);
    const std::uint32_t high = unsigned(squares >> 32) * area + unsigned(low >> 32);
    return static_cast<float>(std::uint64_t{high} << 32 | unsigned(low));
#else
    // Both products are even and below 2^54, so doubles hold them.
    const double light = doubleOf(sum);
    const double shortfall = std::fma(UINT8_MAX, light, -doubleOf(squares));
    return static_cast<float>(std::fma(-shortfall, area, light * (UINT8_MAX * area - light)));
#endif
  }
};

}  // namespace limen

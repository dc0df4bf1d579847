#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/rules/numbers.hpp"

namespace limen {

/// With a window's mean m and deviation s, dark foreground is whatever is at or below
///   m - meanShare * m + (deviations + deviationsPerMean * m) * s - offset.
/// For bright foreground, the values are first subtracted from `top`.
struct LocalRule {
  float meanShare = 0;
  float deviations = 0;
  float deviationsPerMean = 0;
  float offset = 0;
  bool bright = false;
  float top = 255;
  /// 16-bit values below this are never foreground.
  int least = 0;

  bool needsSquares() const { return deviations != 0 || deviationsPerMean != 0; }

  /// 1 for dark foreground and -1 for bright. Branches would keep a CPU from using its vectors.
  LIMEN_HD float sign() const { return 1 - 2 * static_cast<float>(bright); }

  /// How far toward the background the level is from the mean. It is multiplied by the window's
  /// `area`, which keeps a flat window's terms exactly 0.
  float margin(double sum, double squares, int area) const {
    const Terms terms = termsOf(static_cast<float>(sum), area);
    return terms.fixed + terms.perDeviation * std::sqrt(spread(sum, squares, area));
  }

  template <bool Squares, class T, class Sum>
  LIMEN_HD bool marks(T value, Sum sum, Sum squares, int area) const {
    using Signed = std::make_signed_t<Sum>;
    const auto above = static_cast<float>(static_cast<Signed>(Sum(value) * area - sum));
    const Terms terms = termsOf(static_cast<float>(static_cast<Signed>(sum)), area);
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

  LIMEN_HD Terms termsOf(float sum, int area) const {
    const auto count = static_cast<float>(area);
    // The window's light is `zero + sign() * sum`. Multiplied out, few steps depend on the sum.
    const float zero = static_cast<float>(bright) * top * count;
    const float perLight = deviationsPerMean / count;
    return {std::fma(-meanShare * sign(), sum, -(meanShare * zero + offset * count)),
            std::fma(perLight * sign(), sum, perLight * zero + deviations)};
  }

  /// The variance, times the area squared.
  LIMEN_HD static float spread(double sum, double squares, int area) {
    return std::abs(static_cast<float>(squares * area - sum * sum));
  }

  LIMEN_HD static float spread(std::uint64_t sum, std::uint64_t squares, int area) {
    return spread(static_cast<double>(static_cast<std::int64_t>(sum)),
                  static_cast<double>(static_cast<std::int64_t>(squares)), area);
  }

  /// Of bytes, whose squares may have overflowed: the sum of x (255 - x) is at most a quarter as
  /// great. Doubles are exact here, and so are the integers that a GPU is quicker with.
  LIMEN_HD static float spread(std::uint32_t sum, std::uint32_t squares, int area) {
    const std::uint32_t products = UINT8_MAX * sum - squares;
    const std::uint32_t rest = UINT8_MAX * area - sum;
#ifdef __CUDA_ARCH__
    // Left to itself, nvcc may widen the area first, and multiply in five instructions.
    std::uint64_t scaled;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(scaled) : "r"(products), "r"(area));
    return static_cast<float>(std::uint64_t{sum} * rest - scaled);
#else
    const auto wide = [](std::uint32_t small) -> double { return static_cast<int>(small); };
    return static_cast<float>(wide(sum) * wide(rest) - static_cast<double>(products) * area);
#endif
  }
};

}  // namespace limen

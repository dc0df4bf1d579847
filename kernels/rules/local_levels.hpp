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
  /// Values below this are never foreground.
  int least = 0;

  bool needsSquares() const { return deviations != 0 || deviationsPerMean != 0; }

  /// 1 for dark foreground and -1 for bright. Branches would keep a CPU from using its vectors.
  LIMEN_HD float sign() const { return 1 - 2 * static_cast<float>(bright); }

  /// How far toward the background the level is from the mean. It is multiplied by the window's
  /// `area`, which keeps a flat window's terms exactly 0.
  template <bool Squares, class Sum>
  LIMEN_HD float margin(Sum sum, Sum squares, int area) const {
    const auto count = static_cast<float>(area);
    const float light = static_cast<float>(bright) * top * count + sign() * static_cast<float>(sum);
    float limit = -meanShare * light - offset * count;
    if constexpr (Squares)
      limit += (deviations + deviationsPerMean / count * light) *
               rootOfWhole(spread(sum, squares, area));
    return limit;
  }

  template <bool Squares, class Sum>
  LIMEN_HD bool marks(int value, Sum sum, Sum squares, int area) const {
    using Signed = std::make_signed_t<Sum>;
    const auto above = static_cast<float>(static_cast<Signed>(Sum(value) * area - sum));
    const float limit =
        margin<Squares>(static_cast<Signed>(sum), static_cast<Signed>(squares), area);
    return (static_cast<int>(sign() * above <= limit) & static_cast<int>(value >= least)) != 0;
  }

 private:
  /// The variance, times the area squared. For 32-bit sums doubles are exact, and so are the
  /// integers that a GPU is quicker with.
  template <class Sum>
  LIMEN_HD static float spread(Sum sum, Sum squares, int area) {
#ifdef __CUDA_ARCH__
    using Wide = std::conditional_t<sizeof(Sum) == 4, std::int64_t, double>;
#else
    using Wide = double;
#endif
    return std::abs(static_cast<float>(static_cast<Wide>(squares) * area -
                                       static_cast<Wide>(sum) * static_cast<Wide>(sum)));
  }
};

}  // namespace limen

#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/host_device.hpp"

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

  /// Everything is multiplied by the window's `area`, which keeps a flat window's terms exactly 0.
  template <bool Squares, class Sum>
  LIMEN_HD bool marks(int value, Sum sum, Sum squares, int area) const {
    const auto count = static_cast<float>(area);
    const auto total = static_cast<double>(static_cast<std::make_signed_t<Sum>>(sum));
    const auto above =
        static_cast<float>(static_cast<std::make_signed_t<Sum>>(Sum(value) * area - sum));
    const auto turned = static_cast<float>(bright);
    const float sign = 2 * turned - 1;
    const float light = turned * top * count - sign * static_cast<float>(total);
    float limit = -meanShare * light - offset * count;
    if constexpr (Squares) {
      const auto variance = static_cast<float>(
          static_cast<double>(static_cast<std::make_signed_t<Sum>>(squares)) * area -
          total * total);
      limit += (deviations + deviationsPerMean / count * light) * std::sqrt(std::abs(variance));
    }
    // Written without branches, which would keep a CPU from using its vectors.
    return (static_cast<int>(-sign * above <= limit) & static_cast<int>(value >= least)) != 0;
  }
};

}  // namespace limen

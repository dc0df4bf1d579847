#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/image.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen {

enum class Norm : std::uint8_t { L2, L1 };

struct Sobel {
  int aperture = 3;
  Norm norm = Norm::L2;

  /// What gradients and thresholds are multiplied by.
  LIMEN_HD double scale() const { return aperture == 7 ? 1.0 / 16 : 1; }
  /// L2 magnitudes are kept squared, which is exact.
  LIMEN_HD bool squared() const { return norm == Norm::L2; }
};

/// Calls `body` with the aperture as a compile-time constant.
template <class Body>
decltype(auto) withAperture(int aperture, Body&& body) {
  if (aperture == 3) return body(std::integral_constant<int, 3>{});
  if (aperture == 5) return body(std::integral_constant<int, 5>{});
  return body(std::integral_constant<int, 7>{});
}

/// How the gradient and its magnitude are stored for an image of T. Both are exact.
template <class T>
using GradientOf = std::conditional_t<std::is_same_v<T, std::uint8_t>, std::int16_t, float>;
template <class T>
using MagnitudeOf = std::conditional_t<std::is_same_v<T, std::uint8_t>, std::int32_t, double>;
/// What Sobel sums in.
template <class T>
using SobelSum = std::conditional_t<std::is_floating_point_v<T>, float, std::int32_t>;

/// Sobel's two kernels, by distance from the centre.
LIMEN_HD constexpr int smoothingTap(int aperture, int offset) {
  constexpr int kTaps[3][4] = {{2, 1}, {6, 4, 1}, {20, 15, 6, 1}};
  return kTaps[aperture / 2 - 1][offset];
}
LIMEN_HD constexpr int derivativeTap(int aperture, int offset) {
  constexpr int kTaps[3][4] = {{0, 1}, {0, 2, 1}, {0, 5, 4, 1}};
  return kTaps[aperture / 2 - 1][offset];
}

/// Sobel's smoothing of `at(-Aperture / 2)` to `at(Aperture / 2)`. The order fixes float results.
/// `SmallWhole` promises floats that hold small whole numbers, which any order sums exactly.
template <int Aperture, bool SmallWhole = false, class At>
LIMEN_HD auto smooth(At at) {
  using Sum = decltype(at(0));
  if constexpr (SmallWhole && Aperture == 3) return std::fma(2.0F, at(0), at(1) + at(-1));
  Sum sum = static_cast<Sum>(smoothingTap(Aperture, 0)) * at(0);
  LIMEN_UNROLL
  for (int i = 1; i <= Aperture / 2; ++i) {
    sum += static_cast<Sum>(smoothingTap(Aperture, i)) * (at(i) + at(-i));
  }
  return sum;
}

/// Sobel's derivative. Differences come first, so that it is exactly zero on flat float pixels.
template <int Aperture, class At>
LIMEN_HD auto derive(At at) {
  using Sum = decltype(at(0));
  Sum sum = static_cast<Sum>(derivativeTap(Aperture, 1)) * (at(1) - at(-1));
  LIMEN_UNROLL
  for (int i = 2; i <= Aperture / 2; ++i) {
    sum += static_cast<Sum>(derivativeTap(Aperture, i)) * (at(i) - at(-i));
  }
  return sum;
}

/// From a Sobel sum to a gradient: aperture 7 divides by 16, with integer ties going to even.
template <int Aperture, class Sum>
LIMEN_HD Sum scaleGradient(Sum sum) {
  if constexpr (Aperture != 7) {
    return sum;
  } else if constexpr (std::is_floating_point_v<Sum>) {
    return sum * 0.0625F;
  } else {
    return (sum + 7 + ((sum >> 4) & 1)) >> 4;
  }
}

/// |gx| + |gy|, or gx² + gy². Zero beside a NaN or infinite pixel, where there is no gradient.
template <class Magnitude, class G>
LIMEN_HD Magnitude magnitude(G gx, G gy, bool squared) {
  const auto x = static_cast<Magnitude>(gx);
  const auto y = static_cast<Magnitude>(gy);
  if constexpr (std::is_floating_point_v<Magnitude>) {
    // The squares are exact, so fusing one into the addition changes nothing.
    const Magnitude sum = squared ? std::fma(x, x, y * y) : std::abs(x) + std::abs(y);
    return sizeof(Magnitude) == 4 || std::isfinite(sum) ? sum : 0;
  } else {
    return squared ? x * x + y * y : static_cast<Magnitude>(std::abs(gx) + std::abs(gy));
  }
}

/// atan2(gy, gx) in degrees, clockwise on screen from the right, in (-180, 180].
/// Written out because no two maths libraries agree on the last bit.
LIMEN_HD float directionDegrees(float gx, float gy) {
  const float x = std::abs(gx);
  const float y = std::abs(gy);
  const float slope = (x < y ? x : y) / (x < y ? y : x);
  const bool nearDiagonal = slope > 0.41421356F;
  const float t = nearDiagonal ? (slope - 1) / (slope + 1) : slope;
  float series = 0;
  LIMEN_FLAT
  for (int power = 15; power > 0; power -= 2)
    series = 1.0F / static_cast<float>(power) - t * t * series;
  float degrees = t * series * 57.29577951F + (nearDiagonal ? 45.0F : 0.0F);
  degrees = x < y ? 90 - degrees : degrees;
  degrees = gx < 0 ? 180 - degrees : degrees;
  degrees = gy < 0 && degrees < 180 ? -degrees : degrees;
  degrees = x + y == 0 ? 0 : degrees;
  return x < kInfinity && y < kInfinity ? degrees : kNaN;
}

}  // namespace limen

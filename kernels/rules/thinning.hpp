#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/host_device.hpp"

namespace limen {

/// tan(22.5°) in 15-bit fixed point. tan(67.5°) is that plus 2.
constexpr int kTan22 = 13573;
constexpr int kTanOne = 1 << 15;

/// Which two neighbours lie along the gradient.
struct Sector {
  bool horizontal;
  bool vertical;
  bool rising;  ///< If neither of those: above-right and below-left, not the other diagonal.
};

template <class Wide, class G>
LIMEN_HD Sector sectorOf(G gx, G gy) {
  const auto x = static_cast<Wide>(std::abs(gx));
  const auto y = static_cast<Wide>(std::abs(gy));
  const Wide slope = x * kTan22;
  return {y * kTanOne < slope, (y - 2 * x) * kTanOne > slope, (gx < 0) != (gy < 0)};
}

/// Whether the magnitude `at(0, 0)` is a ridge among its neighbours `at(dx, dy)`.
/// Of two equal pixels side by side or one above the other, the first wins.
template <class At>
LIMEN_HD bool isRidge(Sector sector, At at) {
  const auto centre = at(0, 0);
  const auto diagonalAbove = sector.rising ? at(1, -1) : at(-1, -1);
  const auto diagonalBelow = sector.rising ? at(-1, 1) : at(1, 1);
  const auto before = sector.horizontal ? at(-1, 0) : at(0, -1);
  const auto after = sector.horizontal ? at(1, 0) : at(0, 1);
  if (sector.horizontal || sector.vertical) return centre > before && centre >= after;
  return centre > diagonalAbove && centre > diagonalBelow;
}

}  // namespace limen

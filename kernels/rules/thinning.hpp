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

// `Truth` is a bool for one pixel, or a word with a bit for each of several.

/// Which two neighbours lie along the gradient.
template <class Truth>
struct Sector {
  Truth horizontal;
  Truth vertical;
  Truth rising;  ///< If neither of those: above-right and below-left, not the other diagonal.
};

/// Negative where the gradient is horizontal.
template <class Wide, class G>
LIMEN_HD Wide horizontalMargin(G gx, G gy) {
  if constexpr (std::is_same_v<Wide, float>) {
    return std::fma(std::abs(gx), -1.0F * kTan22 / kTanOne, std::abs(gy));
  } else {
    return static_cast<Wide>(std::abs(gy)) * kTanOne - static_cast<Wide>(std::abs(gx)) * kTan22;
  }
}

/// Negative where the gradient is vertical.
template <class Wide, class G>
LIMEN_HD Wide verticalMargin(G gx, G gy) {
  if constexpr (std::is_same_v<Wide, float>) {
    return std::fma(std::abs(gx), 2 + 1.0F * kTan22 / kTanOne, -std::abs(gy));
  } else {
    return static_cast<Wide>(std::abs(gx)) * (2 * kTanOne + kTan22) -
           static_cast<Wide>(std::abs(gy)) * kTanOne;
  }
}

/// How a magnitude compares with its neighbours'.
template <class Truth>
struct Contest {
  Truth beatsLeft;
  Truth beatenByRight;
  Truth beatsAbove;
  Truth beatenByBelow;
  Truth beatsRising;   ///< Both above-right and below-left.
  Truth beatsFalling;  ///< Both above-left and below-right.
};

/// Of two equal pixels side by side or one above the other, the first is the ridge.
template <class Truth>
LIMEN_HD Truth isRidge(Sector<Truth> sector, Contest<Truth> contest) {
  const auto choose = [](unsigned condition, unsigned yes, unsigned no) {
    return (condition & yes) | (~condition & no);
  };
  const unsigned diagonal = choose(sector.rising, contest.beatsRising, contest.beatsFalling);
  return choose(
      sector.horizontal, choose(contest.beatenByRight, 0, contest.beatsLeft),
      choose(sector.vertical, choose(contest.beatenByBelow, 0, contest.beatsAbove), diagonal));
}

}  // namespace limen

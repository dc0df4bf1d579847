#pragma once

#include "kernels/loops/blocks.hpp"
#include "kernels/rules/local_levels.hpp"

// What to make of a window. Each back end slides the window its own way.

namespace limen::loops {

/// The greatest of each window of unsigned pixels. With all bits flipped before and after, it is
/// the least.
struct MaxWindow {
  ImageView in, out;
  int radius;
  std::uint32_t flip;
};

template <class T>
struct WindowMean {
  using Out = T;
  static constexpr bool kSquares = false;

  template <class Sum>
  LIMEN_HD T operator()(T /*value*/, Sum sum, Sum /*squares*/, int area) const {
    // The area is odd, so no mean is near enough to a tie for rounding to matter.
    return static_cast<T>(static_cast<int>(
        (static_cast<double>(static_cast<std::make_signed_t<Sum>>(sum)) + 0.5 * area) *
        (1.0 / area)));
  }
};

template <bool Squares>
struct WindowMask {
  using Out = std::uint8_t;
  static constexpr bool kSquares = Squares;

  LocalRule rule;

  template <class T, class Sum>
  LIMEN_HD std::uint8_t operator()(T value, Sum sum, Sum squares, int area) const {
    return maskValue(rule.marks<Squares>(value, sum, squares, area));
  }
};

}  // namespace limen::loops

#pragma once

#include "kernels/filters.hpp"
#include "kernels/loops/blocks.hpp"
#include "kernels/loops/keys.hpp"
#include "kernels/rules/local_levels.hpp"

// What to make of a window. Each back end slides the window its own way.

namespace limen::loops {

/// The greatest of each window by its keys. With all their bits flipped before and after, it is the
/// least.
struct MaxWindow {
  ImageView in, out;
  int radius;
  std::uint32_t flip;

  /// Flipped. NaN is then 0, and so is passed over.
  template <class T, class Word>
  LIMEN_HD Word keysOf(Word pixels) const {
    return ToKey<T>{flip}(pixels) ^ static_cast<Word>(flip);
  }

  /// Of keys that have been flipped back.
  template <class T, class Word>
  LIMEN_HD Word pixelsOf(Word keys) const {
    return FromKey<T>()(sizeof(T) == 4 && keys == flip ? static_cast<Word>(orderedKey(kNaN))
                                                       : keys);
  }
};

template <class T>
struct WindowMean {
  using Out = T;
  static constexpr bool kSquares = false;

  template <class Sum>
  LIMEN_HD T operator()(T /*value*/, Sum sum, std::uint64_t /*squares*/, int area) const {
    // The area is odd, so no mean is near enough to a tie for rounding to matter.
    return static_cast<T>(static_cast<int>((doubleOf(sum) + 0.5 * area) * (1.0 / area)));
  }
};

template <bool Squares>
struct WindowMask : LocalRule {
  using Out = std::uint8_t;
  static constexpr bool kSquares = Squares;

  template <class T, class Sum>
  LIMEN_HD std::uint8_t operator()(T value, Sum sum, std::uint64_t squares, int area) const {
    return maskValue(marks<Squares>(value, sum, squares, area));
  }
};

}  // namespace limen::loops

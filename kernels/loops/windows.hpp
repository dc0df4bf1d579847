#pragma once

#include "kernels/filters.hpp"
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

/// How the pixels of a window are added up, and perhaps their squares. Each type suits the widest
/// window, so that narrower ones take the same way.
template <class T, bool Squares>
struct WindowSums {
  static constexpr int kPlanes = Squares ? 2 : 1;
  /// The sum of bytes and that of their squares just fit in one word.
  static constexpr bool kIsPacked = Squares && sizeof(T) == 1;
  static constexpr int kWords = kIsPacked ? 1 : kPlanes;
  /// What a pixel counts for in plane 0, which leaves room for the squares to carry into.
  static constexpr unsigned kWeight = kIsPacked ? 16 : 1;

  /// Down a column of the window, with the squares in plane 1.
  using Column = std::conditional_t<kWords == 2, std::uint64_t, std::uint32_t>;
  /// Along a row of those. Running totals may wrap around.
  using Word = std::conditional_t<Squares || sizeof(T) == 2, std::uint64_t, std::uint32_t>;

  LIMEN_HD static Word wordOf(int word, Column sum, Column squares) {
    if constexpr (kIsPacked) return Word{sum} << 32 | squares;
    return word == 0 ? sum : squares;
  }

  /// Takes the first and the last word of a window.
  template <class Rule>
  LIMEN_HD static auto apply(const Rule& rule, T value, Word first, Word last, int area) {
    if constexpr (kIsPacked) {
      constexpr Word kUnit = Word{kWeight} << 32;
      constexpr Word kWidest = 2 * kMaxWindowRadius + 1;
      constexpr Word kMostSum = kWidest * kWidest * UINT8_MAX;
      static_assert(kMostSum * UINT8_MAX < kUnit && kMostSum <= UINT64_MAX / kUnit);
      return rule(value, static_cast<std::uint32_t>(first / kUnit), first % kUnit, area);
    } else {
      return rule(value, first, last, area);
    }
  }
};

template <class T>
struct WindowMean {
  using Out = T;
  static constexpr bool kSquares = false;

  template <class Sum>
  LIMEN_HD T operator()(T /*value*/, Sum sum, Sum /*squares*/, int area) const {
    // The area is odd, so no mean is near enough to a tie for rounding to matter.
    return static_cast<T>(static_cast<int>((doubleOf(sum) + 0.5 * area) * (1.0 / area)));
  }
};

template <bool Squares>
struct WindowMask {
  using Out = std::uint8_t;
  static constexpr bool kSquares = Squares;

  LocalRule rule;

  template <class T, class Sum>
  LIMEN_HD std::uint8_t operator()(T value, Sum sum, std::uint64_t squares, int area) const {
    return maskValue(rule.marks<Squares>(value, sum, squares, area));
  }
};

}  // namespace limen::loops

#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/filters.hpp"

namespace limen::cpu {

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

  static Word wordOf(int word, Column sum, Column squares) {
    if constexpr (kIsPacked) return Word{sum} << 32 | squares;
    return word == 0 ? sum : squares;
  }

  /// Takes the first and the last word of a window.
  template <class Rule>
  static auto apply(const Rule& rule, T value, Word first, Word last, int area) {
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

}  // namespace limen::cpu

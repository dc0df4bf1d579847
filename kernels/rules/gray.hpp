#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/rules/numbers.hpp"

namespace limen {

enum class GrayWeights : std::uint8_t { Bt601, Bt709, Mean, Red, Green, Blue };

/// Turns one RGB pixel into gray.
struct GrayRule {
  static constexpr int kFractionBits = 15;
  static constexpr std::uint32_t kOne = 1U << kFractionBits;

  GrayWeights kind = GrayWeights::Bt601;
  /// These alone give the exact result for 8-bit pixels of every kind, and fit in 16 signed bits.
  std::uint32_t red = 9798;
  std::uint32_t green = 19235;
  std::uint32_t blue = 3735;

  static constexpr GrayRule of(GrayWeights kind) {
    switch (kind) {
      case GrayWeights::Bt709: return {kind, 6966, 23436, 2366};
      case GrayWeights::Mean: return {kind, 10923, 10923, 10923};
      case GrayWeights::Red: return {kind, kOne - 1, 0, 0};
      case GrayWeights::Green: return {kind, 0, kOne - 1, 0};
      case GrayWeights::Blue: return {kind, 0, 0, kOne - 1};
      default: return {};
    }
  }

  /// The same rule for pixels that are stored blue first.
  constexpr GrayRule reversed() const {
    const GrayWeights other = kind == GrayWeights::Red    ? GrayWeights::Blue
                              : kind == GrayWeights::Blue ? GrayWeights::Red
                                                          : kind;
    return {other, blue, green, red};
  }

  LIMEN_HD bool isWeighted() const { return kind <= GrayWeights::Bt709; }

  template <class T>
  LIMEN_HD T operator()(T r, T g, T b) const {
    if constexpr (std::is_floating_point_v<T>) {
      // In double, so that a neutral gray keeps its value.
      if (isWeighted()) {
        return canonical(
            static_cast<T>((double{r} * red + double{g} * green + double{b} * blue) / kOne));
      }
      if (kind == GrayWeights::Mean) return canonical(static_cast<T>((double{r} + g + b) / 3));
    } else {
      if (isWeighted())
        return static_cast<T>((red * r + green * g + blue * b + kOne / 2) >> kFractionBits);
      if (kind == GrayWeights::Mean) return static_cast<T>((1U + r + g + b) / 3);
    }
    if (kind == GrayWeights::Red) return r;
    return kind == GrayWeights::Green ? g : b;
  }
};

}  // namespace limen

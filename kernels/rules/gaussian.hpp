#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include "kernels/image.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen {

constexpr double kMaxSigma = 50;
constexpr int kMaxBlurRadius = 200;

/// What the vertical pass of a blur sums in.
template <class T>
using BlurSum = std::conditional_t<std::is_floating_point_v<T>, float, std::uint32_t>;

/// One half of a Gaussian, from the centre outward. For integer images the weights are whole
/// numbers, and the full window sums to 2^8 or 2^16. The default changes nothing.
struct Taps {
  std::vector<float> weights{1};

  /// A `size` of 0 follows from sigma. Outer taps that round to zero are left out.
  static Taps gaussian(double sigma, int size, PixelType type);

  int radius() const { return static_cast<int>(weights.size()) - 1; }
};

int blurSizeFor(double sigma, PixelType type);

/// The horizontal pass of a blur: weighs vertical sums from left to right, and rounds once.
template <class T>
struct BlurTotal {
  using Total = std::conditional_t<std::is_same_v<T, std::uint16_t>, std::uint64_t, BlurSum<T>>;
  static constexpr int kShift = 16 * sizeof(T);

  Total total;

  BlurTotal() = default;
  LIMEN_HD BlurTotal(BlurSum<T> weight, BlurSum<T> sum) : total(Total{weight} * sum) {}
  LIMEN_HD void add(BlurSum<T> weight, BlurSum<T> sum) { total += Total{weight} * sum; }
  LIMEN_HD T pixel() const {
    if constexpr (std::is_floating_point_v<T>) {
      return canonical(total);
    } else {
      return static_cast<T>((total + (Total{1} << (kShift - 1))) >> kShift);
    }
  }
};

}  // namespace limen

#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/rules/background.hpp"

namespace limen::loops {

/// The places that are sampled along one side of an image, and a polynomial of each degree. Over
/// those places they are orthogonal, and have a mean square of 1. Any that a narrow image cannot
/// tell from the lower ones are 0.
struct SampledAxis {
  static constexpr int kSide = SurfaceFit::kSide;
  static constexpr int kOrders = Surface::kDegree + 1;

  Surface::Scale scale;
  /// Each polynomial's coefficients, in the coordinates of a Surface.
  float powers[kOrders][kOrders]{{1}};

  /// By Stieltjes: each is the one before times the coordinate, less its likeness to the last two.
  explicit SampledAxis(int extent) : scale{extent, 1 / static_cast<float>(extent)} {
    float values[kOrders][kSide];
    const auto meanProduct = [&](int first, int second) {
      float sums[8]{};
      for (int i = 0; i < kSide; i += 8) {
        for (int lane = 0; lane < 8; ++lane)
          sums[lane] += values[first][i + lane] * values[second][i + lane];
      }
      return std::accumulate(sums, sums + 8, 0.0F) / kSide;
    };
    const auto mix = [&](int order, float ownShare, int other, float otherShare) {
      const auto mixed = [&](float a, float b) { return ownShare * a + otherShare * b; };
      std::ranges::transform(values[order], values[other], values[order], mixed);
      std::ranges::transform(powers[order], powers[other], powers[order], mixed);
    };
    std::ranges::fill(values[0], 1);
    for (int order = 1; order < std::min(+kOrders, extent); ++order) {
      for (int i = 0; i < kSide; ++i) values[order][i] = values[order - 1][i] * scale(placeOf(i));
      std::copy_n(powers[order - 1], order, powers[order] + 1);
      for (int lower = std::max(order - 2, 0); lower < order; ++lower)
        mix(order, 1, lower, -meanProduct(order, lower));
      mix(order, 1 / std::sqrt(meanProduct(order, order)), 0, 0);
    }
  }

  LIMEN_HD int placeOf(int sample) const { return (2 * sample + 1) * scale.extent / (2 * kSide); }

  LIMEN_HD float polynomial(int order, int sample) const {
    float value = 0;
    LIMEN_FLAT
    for (int i = kOrders - 1; i >= 0; --i)
      value = value * scale(placeOf(sample)) + powers[order][i];
    return value;
  }
};

}  // namespace limen::loops

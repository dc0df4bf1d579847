#pragma once

#include "kernels/image.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen {

/// A polynomial over an image, in coordinates that run from -1 to 1.
struct alignas(16) Surface {
  static constexpr int kDegree = 4;

  struct Scale {
    int extent = 0;
    float inverse = 0;

    LIMEN_HD float operator()(int pixel) const {
      return static_cast<float>(2 * pixel + 1 - extent) * inverse;
    }
  };

  /// Of x^i y^j. Those with i + j above the degree are not used.
  float coefficients[kDegree + 1][kDegree + 1]{};
  Scale across, down;

  LIMEN_HD float at(int x, int y) const {
    float value = coefficients[kDegree][0];
    LIMEN_FLAT
    for (int i = kDegree - 1; i >= 0; --i) {
      float factor = coefficients[i][kDegree - i];
      LIMEN_FLAT
      for (int j = kDegree - i - 1; j >= 0; --j) factor = factor * down(y) + coefficients[i][j];
      value = value * across(x) + factor;
    }
    return value;
  }
};

/// A smooth surface through an image's background, which ignores the objects on it.
struct SurfaceFit {
  /// It is fitted to this many samples a side.
  static constexpr int kSide = 32;

  Surface surface;
  /// Its mean, as a value of the image's type.
  float level = 0;
  /// The deviation of the background about it, and the share of the samples that lie near it.
  float noise = 0;
  float share = 0;
};

/// The fits that take the objects to be bright, and dark.
struct SurfaceFits {
  SurfaceFit ofSide[2];

  /// The background is where the samples crowd more closely.
  LIMEN_HD const SurfaceFit& closer() const {
    return ofSide[ofSide[0].share * ofSide[1].noise < ofSide[1].share * ofSide[0].noise ? 1 : 0];
  }
};

/// Brings an uneven background to one level.
struct Flattening {
  bool divides = false;
  float level = 0;

  template <class T>
  LIMEN_HD float operator()(T pixel, float background) const {
    const float value = floatOf(pixel);
    if (!divides) return value - background + level;
    // The product of two floats may leave their range.
    const float scaled = sizeof(T) == 4 ? value / background * level : value * level / background;
    return background > 0 ? scaled : value + level;
  }
};

}  // namespace limen

#pragma once

#include "kernels/image.hpp"

namespace limen {

/// A polynomial over an image, in coordinates that run from -1 to 1.
struct Surface {
  static constexpr int kDegree = 4;

  /// Of x^i y^j. Those with i + j above the degree are not used.
  float coefficients[kDegree + 1][kDegree + 1]{};
  float stepX = 0;
  float stepY = 0;

  Surface() = default;
  LIMEN_HD explicit Surface(Size size)
      : stepX(2 / static_cast<float>(size.width)), stepY(2 / static_cast<float>(size.height)) {}

  LIMEN_HD static float placeOf(int pixel, float step) {
    return (static_cast<float>(pixel) + 0.5F) * step - 1;
  }

  LIMEN_HD float at(int x, int y) const {
    const float u = placeOf(x, stepX);
    const float v = placeOf(y, stepY);
    float value = 0;
    LIMEN_FLAT
    for (int i = kDegree; i >= 0; --i) {
      float factor = 0;
      LIMEN_FLAT
      for (int j = kDegree - i; j >= 0; --j) factor = factor * v + coefficients[i][j];
      value = value * u + factor;
    }
    return value;
  }
};

/// A smooth surface through an image's background, which ignores the objects on it.
struct SurfaceFit {
  /// It is fitted to this many samples a side.
  static constexpr int kSide = 40;

  Surface surface;
  /// Its mean, as a value of the image's type.
  float level = 0;
  /// The deviation of the background about it, and the share of the samples that lie near it.
  double noise = 0;
  double share = 0;
};

/// Brings an uneven background to one level.
struct Flattening {
  bool divides = false;
  float level = 0;

  LIMEN_HD float operator()(float value, float background) const {
    if (!divides) return value - background + level;
    return background > 0 ? value * level / background : value + level;
  }
};

}  // namespace limen

#pragma once

#include <vector>

#include "kernels/backend.hpp"

namespace limen {

/// Pixels on an even grid over an image: enough to judge it by, at a cost that its size does not
/// change.
struct Samples {
  Size image;
  SampleGrid grid;
  std::vector<double> values;
  /// The least step between two values of the image's type.
  double resolution = 0;

  /// Up to `side` by `side`, with colour turned gray by `rule`.
  static Samples of(Backend& backend, const Image& source, int side, GrayRule rule = {});
  /// The same places of another image, or places a little way off. Outside it they are NaN.
  Samples again(Backend& backend, const Image& source, Point shift = {}, GrayRule rule = {}) const;

  int xOf(int column) const { return static_cast<int>(grid.origin.x + column * grid.across.x); }
  int yOf(int row) const { return static_cast<int>(grid.origin.y + row * grid.down.y); }
  /// Of the finite ones, or 0.
  double mean() const;
};

/// Of the finite ones, or 0.
double medianOf(std::vector<double> values);

}  // namespace limen

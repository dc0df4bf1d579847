#pragma once

#include "core/analysis/samples.hpp"

namespace limen {

/// A smooth surface through an image's background, which ignores the objects on it.
struct BackgroundFit {
  /// How many samples a side it needs.
  static constexpr int kSide = 40;

  Surface surface;
  /// The deviation of the background about it, and the share of the samples that lie near it.
  double noise = 0;
  double share = 0;
  /// Its values at the samples.
  Samples at;

  static BackgroundFit of(const Samples& samples);
};

/// The background that an opening or a closing leaves.
struct WindowBackground {
  Image image;
  int radius = 0;
  Foreground objects = Foreground::Bright;

  /// What is not given is found: the objects' side, and a window a few times as wide as they are.
  static WindowBackground of(Backend& backend, const Image& gray, std::optional<int> radius,
                             std::optional<Foreground> objects);
};

}  // namespace limen

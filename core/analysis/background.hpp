#pragma once

#include "core/analysis/samples.hpp"

namespace limen {

/// The background that an opening or a closing leaves.
struct WindowBackground {
  Image image;
  int radius = 0;
  Foreground objects = Foreground::Bright;
  /// Whether the search for a window found only noise on it.
  bool isBare = false;

  /// What is not given is found: the objects' side, and a window a few times as wide as they are.
  static WindowBackground of(Backend& backend, const Image& gray, std::optional<int> radius,
                             std::optional<Foreground> objects);
};

}  // namespace limen

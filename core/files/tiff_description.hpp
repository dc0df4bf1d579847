#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/files/calibration.hpp"

// What microscopy programs put in a TIFF's ImageDescription.

namespace limen {

struct ImageJDescription {
  int images = 1;
  std::string unit;
  /// Signed 16-bit pixels are stored with this much added.
  double offset = 0;

  static std::optional<ImageJDescription> parse(std::string_view description);
};

std::optional<PixelSize> omePixelSize(std::string_view description);

}  // namespace limen

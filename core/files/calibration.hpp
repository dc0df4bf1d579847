#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace limen {

/// The size of a pixel, in micrometres wherever the file's unit is a length.
struct PixelSize {
  double x = 0;
  double y = 0;
  std::string unit;
  std::string origin;  ///< "OME", "ImageJ", "resolution" or "typed".
};

/// Nothing unless both sizes are positive and finite.
std::optional<PixelSize> makePixelSize(double x, double y, std::string_view unit,
                                       std::string_view origin);

/// From text such as "0.325um", "0.3x0.6um" or "300dpi". Throws UsageError.
PixelSize parsePixelSize(std::string_view text);

/// Nothing for 72 and 96 dpi, which programs write when they do not know.
std::optional<PixelSize> pixelSizeFromResolution(double xPerMillimetre, double yPerMillimetre);

}  // namespace limen

#pragma once

#include <optional>

#include "kernels/backend.hpp"

// What an image says about its objects: whether there are any, on which side, and how large.

namespace limen {

struct Cut {
  float level = kNaN;
  Foreground foreground = Foreground::Bright;
};

/// Whether Otsu's level only divides the background's own noise, or classes whose means differ by
/// less than the share `leastContrast` of the brighter, or half that if they are clearly apart.
/// Colour is turned gray by `rule`.
bool dividesNoise(Backend& backend, const Image& source, GrayRule rule, float otsuLevel,
                  double leastContrast);

/// Whether the image varies mostly from one pixel to the next, and nothing stands out from that.
bool isOnlyNoise(Backend& backend, const Image& gray, float otsuLevel);

/// Half way to the few pixels that stand far out from the noise, if there are any.
std::optional<Cut> cutBeyondNoise(const Histogram& histogram, std::optional<Foreground> side,
                                  double leastContrast);

/// Whether these could be the values of a mask saved as 0 and 1, or as 1 and 2.
bool mayBeAFaintMask(const Histogram& histogram);

/// Whether a smooth background crosses the level, so that much of it counts as foreground.
bool lightIsUneven(Backend& backend, const Image& source, GrayRule rule, float level);

/// The background is the class that is more in one piece, and that holds more of the frame.
Foreground sideOfObjects(Backend& backend, const Image& gray, float level);

/// How far apart the means on the two sides of the level are. NaN if either has next to no pixels.
double gapAt(Backend& backend, const Image& gray, float level);

/// Twice the area over the perimeter: a disc's radius, or a stroke's width.
double typicalRadius(Backend& backend, const Image& mask);

}  // namespace limen

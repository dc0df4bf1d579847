#pragma once

#include <cstdint>
#include <vector>

#include "kernels/image.hpp"
#include "kernels/view/colours.hpp"

namespace limen {

/// How several pixels become one when zoomed out.
enum class Reduction : std::uint8_t { Mean, Maximum, First };

/// Where screen pixels fall along one axis of an image, in units of 2^-32 pixels.
struct Axis {
  static constexpr int kFractionBits = 32;
  static constexpr std::int64_t kOne = std::int64_t{1} << kFractionBits;

  std::int64_t origin = 0;
  std::int64_t step = 0;  ///< Less than two pixels.

  LIMEN_HD bool magnifies() const { return step <= kOne; }
};

/// An image, and how to turn its values into colours. None of this touches the data.
struct Layer {
  ImageView image;
  Axis x;
  Axis y;
  Reduction reduction = Reduction::Mean;
  bool squared = false;
  bool labels = false;
  ColourMap map = ColourMap::Gray;
  /// The values at the two ends of the colour map.
  float low = 0;
  float high = 255;
};

/// A part of the screen that one image covers.
struct Pane {
  Rect area;
  Layer base;
  /// Pixels in `marked` are tinted where its value is above its `low` and up to its `high`. Labels
  /// are outlined.
  Layer marks{};
  Rect marked{};
  Colour tint = 0;
  std::uint32_t tintShare = 256;
};

struct Scene {
  Size size;
  Colour background = kOpaque;
  std::vector<Pane> panes{};
};

/// Points to read: `origin + column * across + row * down`, each rounded down to a pixel.
struct SampleGrid {
  struct Vector {
    double x = 0;
    double y = 0;
  };

  Size size;
  Vector origin;
  Vector across{1, 0};
  Vector down{0, 1};
};

/// An image as users see its numbers.
struct Reading {
  ImageView image;
  bool squared = false;
  int cell = 1;    ///< How many source pixels wide each of its pixels is.
  Point origin{};  ///< Where in the source it starts. Outside it, there is only NaN.
};

struct Difference {
  Image sizes;  ///< As float32. A NaN differs from a number by infinity.
  std::uint64_t count = 0;
};

}  // namespace limen

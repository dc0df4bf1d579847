#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/objects/object_runs.hpp"

namespace limen {

/// In pixels, unless they were measured with a scale.
struct Measures {
  double area, perimeter;
  double centroidX, centroidY;
  double left, top, width, height;
  double circularity, solidity;
  double majorAxis, minorAxis, angle;
  double feretMax, feretMin;
  double mean, least, greatest, sum;

  /// `across` and `down` are the sides of a pixel. The box stays in pixels.
  static Measures of(std::span<const Run> runs, double across = 1, double down = 1);
};

struct Measurement {
  enum class Unit : std::uint8_t { None, Pixels, Length, Area, Degrees };

  std::string_view key;
  std::string_view title;
  Unit unit;
  double Measures::* member;

  bool scales() const { return unit == Unit::Length || unit == Unit::Area; }
};

/// Tables, filters and the reference all follow this list.
std::span<const Measurement> measurements();

}  // namespace limen

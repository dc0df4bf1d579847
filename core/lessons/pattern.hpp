#pragma once

#include <array>

#include "core/stage/parameter.hpp"
#include "kernels/image.hpp"

namespace limen {

/// A synthetic 8-bit image.
struct Pattern {
  enum class Shape : std::uint8_t { Step, Ramp, Disc, ZonePlate, TwoClasses, UnevenLight };
  static constexpr std::array<std::string_view, 6> kNames{
      "step", "ramp", "disc", "zone-plate", "two-classes", "uneven-light"};
  static constexpr int kSide = 256;

  struct Knob {
    Parameter parameter;
    int Pattern::* member;
  };

  Shape shape = Shape::Step;
  int contrast = 120;
  int size = 64;
  int angle = 0;
  int noise = 0;

  /// With the settings that suit it. Throws UsageError.
  static Pattern named(std::string_view name);

  std::string_view name() const { return kNames.at(static_cast<std::size_t>(shape)); }
  /// Those that make a difference to its shape.
  std::vector<Knob> knobs() const;
  Image render() const;
};

}  // namespace limen

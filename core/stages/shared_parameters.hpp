#pragma once

#include <optional>

#include "core/stage/parameter.hpp"
#include "core/stage/value.hpp"

// What several stages declare alike.

namespace limen::stages {

inline Parameter foregroundParameter() {
  return {.key = "foreground",
          .label = "Foreground",
          .help = "bright marks the pixels above the level, and dark the others.",
          .choices = {"bright", "dark"}};
}

/// A foreground that may be left to the stage.
enum class Side : std::uint8_t { Bright, Dark, Auto };

inline Parameter sideParameter(std::string_view help) {
  return {.key = "foreground",
          .label = "Foreground",
          .help = help,
          .choices = {"bright", "dark", "auto"}};
}

inline std::optional<Foreground> typed(Side side) {
  return side == Side::Auto ? std::nullopt : std::optional(static_cast<Foreground>(side));
}

inline Figure figureOf(Foreground chosen) {
  return {"foreground", static_cast<double>(chosen),
          chosen == Foreground::Bright ? "bright" : "dark"};
}

inline Parameter windowParameter(std::string_view help, int least = 1,
                                 int greatestRadius = kMaxWindowRadius) {
  return {.key = "size",
          .label = "Window",
          .help = help,
          .unit = "px",
          .minimum = 1.0 * least,
          .maximum = 2.0 * greatestRadius + 1,
          .odd = true};
}

inline Parameter connectivityParameter() {
  return {.key = "connectivity",
          .label = "Connectivity",
          .help = "8 joins pixels that touch at a corner; 4 needs a shared side.",
          .choices = {"8", "4"}};
}

inline Parameter leastAreaParameter() {
  return {.key = "min_area",
          .label = "Least area",
          .help = "Objects with fewer pixels are dropped. auto is a tenth of the typical object.",
          .unit = "px",
          .maximum = kUnbounded,
          .scale = Scale::Areas};
}

constexpr Fix kFlattenFirst{
    .label = "Flatten the Background", .at = "threshold", .insert = "flatten"};

}  // namespace limen::stages

#pragma once

#include "core/recipe/recipe.hpp"

namespace limen {

/// A function of the programs in resources/export, which have the same ones in each language.
struct OpenCvCall {
  std::string function;
  std::vector<Port> images;
  /// As they are written.
  std::vector<std::string> arguments{};
  /// The stage has a value that only Limen can choose, and this is its choice for one image.
  bool frozen = false;
};

/// `chosen` is what the stage reported for some image, if there is one. Throws UsageError if OpenCV
/// cannot do the same.
OpenCvCall callFor(const Recipe& recipe, const Port& port, const StageResult* chosen);

}  // namespace limen

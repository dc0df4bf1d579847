#pragma once

#include <span>
#include <vector>

#include "core/recipe/recipe.hpp"

namespace limen {

/// A line of stages that a back end can run as one pass, with the same result.
struct Fusion {
  struct Link {
    const StageType* type;
    bool optional = false;
  };

  std::vector<Link> line;
  /// The run has the first stage's inputs and the last stage's result.
  void (*run)(std::span<const Stage* const> stages, StageRun& run);
};

std::span<const Fusion> fusions();

}  // namespace limen

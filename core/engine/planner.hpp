#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/engine/fusions.hpp"
#include "core/recipe/recipe.hpp"

namespace limen {

/// One call to a back end: a stage by itself, or a fused line of them.
struct Step {
  /// Indexes into the recipe, each feeding the next. Only the last one's outputs come to exist.
  std::vector<int> stages;
  const Fusion* fusion = nullptr;
  /// A bit for each output of the last stage that is needed.
  unsigned outputs = 0;
};

/// Whether the stage with this index has these outputs ready.
using IsCached = std::function<bool(int stage, unsigned outputs)>;

/// The steps that produce the wanted outputs, in order. Stages are fused wherever nothing else
/// needs what passes between them. Throws UsageError if a stage that is needed cannot run.
std::vector<Step> plan(const Recipe& recipe, std::span<const Port> wanted, const IsCached& isCached,
                       bool fuse);

}  // namespace limen

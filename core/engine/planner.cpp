#include "core/engine/planner.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace limen {
namespace {

struct Demand {
  unsigned outputs = 0;
  int readers = 0;  ///< Stages that must run, and the caller.
  int feeder = -1;  ///< The stage behind the first input.
  bool runs = false;
};

/// Extends a step backward through as much of a fusion as the recipe holds.
void fuseBackward(const Recipe& recipe, std::vector<Demand>& demands, Step& step) {
  const int last = step.stages.back();
  for (const Fusion& fusion : fusions()) {
    if (fusion.line.back().type != recipe.stages[last].type) continue;
    std::vector<int> stages;
    stages.reserve(fusion.line.size());
    stages.push_back(last);
    bool complete = true;
    for (auto link = fusion.line.rbegin() + 1; link != fusion.line.rend() && complete; ++link) {
      const int feeder = demands[stages.back()].feeder;
      const bool fits = feeder >= 0 && recipe.stages[feeder].type == link->type &&
                        demands[feeder].runs && demands[feeder].readers == 1 &&
                        demands[feeder].outputs == 1;
      if (fits) stages.push_back(feeder);
      complete = fits || link->optional;
    }
    if (!complete) continue;
    for (const int stage : stages) demands[stage].runs = false;
    std::ranges::reverse(stages);
    step.stages = std::move(stages);
    step.fusion = &fusion;
    return;
  }
}

}  // namespace

std::vector<Step> plan(const Recipe& recipe, std::span<const Port> wanted, const IsCached& isCached,
                       bool fuse) {
  std::vector<Demand> demands(recipe.stages.size());
  const auto demand = [&](const Port& port) {
    const Port& origin = recipe.resolve(port);
    const int index = recipe.indexOf(origin.stage);
    if (index >= 0) {
      demands[index].outputs |= 1U << origin.output;
      ++demands[index].readers;
    }
    return index;
  };
  for (const Port& port : wanted) demand(port);

  const int count = static_cast<int>(recipe.stages.size());
  for (int index = count - 1; index >= 0; --index) {
    Demand& own = demands[index];
    own.runs = own.outputs != 0 && !isCached(index, own.outputs);
    if (!own.runs) continue;
    const Stage& stage = recipe.stages[index];
    if (const std::string problem = recipe.ownProblemOf(stage); !problem.empty())
      throw UsageError(problem);
    own.feeder = demand(stage.inputs.front());
    std::for_each(stage.inputs.begin() + 1, stage.inputs.end(), demand);
  }

  std::vector<Step> steps;
  steps.reserve(count);
  for (int index = count - 1; index >= 0; --index) {
    if (!demands[index].runs) continue;
    Step& step = steps.emplace_back(Step{{index}, nullptr, demands[index].outputs});
    if (fuse) fuseBackward(recipe, demands, step);
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace limen

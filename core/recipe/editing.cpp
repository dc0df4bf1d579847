#include "core/recipe/editing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/errors.hpp"

namespace limen {
namespace {

bool reads(const Stage& stage, std::string_view id) {
  return std::any_of(stage.inputs.begin(), stage.inputs.end(),
                     [id](const Port& input) { return input.stage == id; });
}

void makeLeavesTheResults(Recipe& recipe) {
  recipe.results.clear();
  for (const Stage& stage : recipe.stages) {
    if (std::none_of(recipe.stages.begin(), recipe.stages.end(),
                     [&](const Stage& other) { return reads(other, stage.id); })) {
      recipe.results.push_back(stage.id);
    }
  }
}

/// Gives the stage an id of its own. With `splice`, later stages that read its input read it.
std::string insert(Recipe& recipe, Stage stage, int index, bool splice) {
  if (recipe.stages.size() >= Recipe::kMaxStages) {
    throw UsageError(
        fmt::format("a recipe can have at most {} stages: delete one first", Recipe::kMaxStages));
  }
  for (int number = 2; recipe.find(stage.id) != nullptr; ++number)
    stage.id = fmt::format("{}{}", stage.type->name, number);
  for (auto later = recipe.stages.begin() + index; splice && later != recipe.stages.end();
       ++later) {
    std::replace(later->inputs.begin(), later->inputs.end(), stage.inputs.front(), Port{stage.id});
  }
  recipe.stages.insert(recipe.stages.begin() + index, stage);
  makeLeavesTheResults(recipe);
  return stage.id;
}

}  // namespace

std::string addStage(Recipe& recipe, const StageType& type, const Port& from) {
  Stage stage = Stage::of(type, std::string(type.name));
  std::fill(stage.inputs.begin(), stage.inputs.end(), from);
  const bool inLine = type.outputs.front().kind == recipe.kindOf(from);
  return insert(recipe, stage,
                inLine ? recipe.indexOf(from.stage) + 1 : static_cast<int>(recipe.stages.size()),
                inLine);
}

std::string duplicateStage(Recipe& recipe, std::string_view id) {
  Stage copy = recipe.stage(id);
  copy.label.clear();
  return insert(recipe, copy, recipe.indexOf(id) + 1, false);
}

void removeStage(Recipe& recipe, std::string_view id) {
  const Stage removed = recipe.stage(id);
  recipe.stages.erase(recipe.stages.begin() + recipe.indexOf(id));
  for (Stage& stage : recipe.stages) {
    std::replace_if(
        stage.inputs.begin(), stage.inputs.end(),
        [&](const Port& input) { return input.stage == removed.id; }, removed.inputs.front());
  }
  makeLeavesTheResults(recipe);
}

void moveStage(Recipe& recipe, std::string_view id, int index) {
  Stage moved = recipe.stage(id);
  Recipe reordered = recipe;
  reordered.stages.erase(reordered.stages.begin() + recipe.indexOf(id));
  const auto place = reordered.stages.insert(reordered.stages.begin() + index, moved);
  if (std::none_of(reordered.stages.begin(), place,
                   [&](const Stage& earlier) { return reads(earlier, moved.id); }) &&
      std::none_of(place, reordered.stages.end(),
                   [&](const Stage& later) { return reads(moved, later.id); })) {
    recipe = std::move(reordered);
    return;
  }
  removeStage(recipe, moved.id);
  std::fill(moved.inputs.begin(), moved.inputs.end(),
            index == 0 ? Port{} : Port{recipe.stages[index - 1].id});
  insert(recipe, moved, index, true);
}

std::vector<Port> possibleInputs(const Recipe& recipe, std::string_view id, std::size_t input) {
  std::vector<Port> ports = recipe.portsNamed({std::string(kSourceId), "all"});
  std::erase_if(ports, [&](const Port& port) {
    return recipe.indexOf(port.stage) >= recipe.indexOf(id) ||
           !recipe.stage(id).type->inputs.at(input).accepts(recipe.kindOf(port));
  });
  return ports;
}

void rewire(Recipe& recipe, std::string_view id, std::size_t input, const Port& from) {
  recipe.stage(id).inputs.at(input) = from;
  makeLeavesTheResults(recipe);
}

const Stage* firstReaderOf(const Recipe& recipe, const Port& port) {
  const auto found =
      std::find_if(recipe.stages.begin(), recipe.stages.end(), [&](const Stage& stage) {
        return std::find(stage.inputs.begin(), stage.inputs.end(), port) != stage.inputs.end();
      });
  return found == recipe.stages.end() ? nullptr : &*found;
}

}  // namespace limen

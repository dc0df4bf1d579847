#include "core/recipe/editing.hpp"

#include <algorithm>
#include <format>

#include "core/errors.hpp"

namespace limen {
namespace {

bool reads(const Stage& stage, std::string_view id) {
  return std::ranges::any_of(stage.inputs, [id](const Port& input) { return input.stage == id; });
}

void makeLeavesTheResults(Recipe& recipe) {
  recipe.results.clear();
  for (const Stage& stage : recipe.stages) {
    // A score judges a result, and does not take its place.
    const auto usesUp = [&](const Stage& other) {
      return reads(other, stage.id) && other.type->name != "score";
    };
    if (std::ranges::none_of(recipe.stages, usesUp)) recipe.results.push_back(stage.id);
  }
}

/// Gives the stage an id of its own. With `splice`, later stages that read its input read it.
std::string insert(Recipe& recipe, Stage stage, int index, bool splice) {
  if (recipe.stages.size() >= Recipe::kMaxStages) {
    throw UsageError(
        std::format("a recipe can have at most {} stages: delete one first", Recipe::kMaxStages));
  }
  for (int number = 2; recipe.find(stage.id) != nullptr; ++number)
    stage.id = std::format("{}{}", stage.type->name, number);
  for (auto later = recipe.stages.begin() + index; splice && later != recipe.stages.end();
       ++later) {
    for (std::size_t i = 0; i < later->inputs.size(); ++i) {
      // Intensities go on being measured in the image as it was.
      if (later->inputs[i] == stage.inputs.front() && !later->type->inputs[i].unprocessed)
        later->inputs[i] = {stage.id};
    }
  }
  recipe.stages.insert(recipe.stages.begin() + index, stage);
  makeLeavesTheResults(recipe);
  return stage.id;
}

void connect(Stage& stage, const Recipe& recipe, const Port& from) {
  stage.inputs.front() = from;
  for (std::size_t i = 1; i < stage.inputs.size(); ++i)
    stage.inputs[i] = recipe.usualInput(stage.type->inputs[i], from);
}

Stage stageReading(const Recipe& recipe, const StageType& type, const Port& from) {
  Stage stage = Stage::of(type, std::string(type.name));
  connect(stage, recipe, from);
  return stage;
}

}  // namespace

std::string addStage(Recipe& recipe, const StageType& type, const Port& from) {
  const Stage stage = stageReading(recipe, type, from);
  const Kind kind = recipe.kindOf(from);
  const bool inLine =
      type.outputs.front().kind == kind || (type.outputs.front().keepsMasks && kind == Kind::Mask);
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
    std::ranges::replace_if(
        stage.inputs, [&](const Port& input) { return input.stage == removed.id; },
        removed.inputs.front());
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
  connect(moved, recipe, index == 0 ? Port{} : Port{recipe.stages[index - 1].id});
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

bool applyFix(Recipe& recipe, std::string_view id, const Fix& fix) {
  std::vector<Port> line = recipe.upstreamOf({std::string(id)});
  if (!fix.insert.empty()) std::reverse(line.begin(), line.end() - 1);
  const auto ofType = [&](std::string_view name) {
    return std::find_if(line.begin(), line.end() - 1, [&](const Port& port) {
      return recipe.stage(port.stage).type->name == name;
    });
  };
  const auto place = ofType(fix.at);
  if (place->isSource() || !ofType(fix.insert)->isSource()) return false;
  if (fix.insert.empty()) {
    recipe.set(std::format("{}.{}", place->stage, fix.setting));
    return true;
  }
  const Stage added =
      stageReading(recipe, stageTypeNamed(fix.insert), recipe.stage(place->stage).inputs.front());
  rewire(recipe, place->stage, 0, {insert(recipe, added, recipe.indexOf(place->stage), false)});
  return true;
}

std::string ensureScore(Recipe& recipe, const std::vector<std::string>& preferred) {
  const StageType& score = stageTypeNamed("score");
  const auto own = std::ranges::find(recipe.stages, &score, &Stage::type);
  if (own != recipe.stages.end()) return own->id;
  std::vector<Port> results = recipe.portsNamed(recipe.results);
  results.append_range(recipe.portsNamed(preferred));
  const auto scored = std::ranges::find_last_if(
      results, [&](const Port& port) { return score.inputs[0].accepts(recipe.kindOf(port)); });
  if (scored.empty())
    throw UsageError("the recipe has no result to score: end it with a mask, objects or a page");
  return addStage(recipe, score, scored.front());
}

Port endOfLine(const Recipe& recipe, Port port) {
  while (const Stage* reader = firstReaderOf(recipe, port)) port = {reader->id};
  return port;
}

const Stage* firstReaderOf(const Recipe& recipe, const Port& port) {
  const auto found = std::ranges::find_if(
      recipe.stages, [&](const Stage& stage) { return std::ranges::contains(stage.inputs, port); });
  return found == recipe.stages.end() ? nullptr : &*found;
}

}  // namespace limen

#include "core/lessons/lesson.hpp"

#include <format>

#include "core/errors.hpp"
#include "core/files/recipe_file.hpp"
#include "core/files/whole_file.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/json_text.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {
namespace {

/// Lessons are often written on Windows.
std::filesystem::path besideLesson(const std::filesystem::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return folder / name;
}

Pattern patternOf(const Json& json) {
  Pattern pattern = Pattern::named(fieldOf(json, "pattern", "").get<std::string>());
  std::vector<std::string_view> keys{"pattern"};
  for (const auto& [parameter, member] : pattern.knobs()) {
    const std::string key(keys.emplace_back(parameter.key));
    if (json.contains(key))
      pattern.*member =
          static_cast<int>(parameter.parse(typedText(json[key]), "image").value_or(0));
  }
  allowOnly(json, "pattern", keys);
  return pattern;
}

void readImageOf(Lesson::Step& step, const Json& json, const std::filesystem::path& folder) {
  if (json.contains("pattern")) {
    step.image = patternOf(json);
    return;
  }
  if (json.is_object()) allowOnly(json, "image", {"sample", "pattern", "file"});
  if (!json.is_object() || json.size() != 1)
    throw UsageError(
        R"("image" must be like {"sample": "coins"}, {"pattern": "disc"} or {"file": "cells.tif"})");
  if (json.contains("sample")) step.image = Lesson::Sample{fieldOf(json, "sample", "")};
  if (json.contains("file")) step.image = besideLesson(folder, fieldOf(json, "file", ""));
}

Recipe recipeOfLesson(const Json& json, const std::filesystem::path& folder) {
  if (!json.is_string()) return recipeFromJson(json.dump());
  const std::string name = json;
  return !name.contains('.') ? builtinRecipe(name) : readRecipe(besideLesson(folder, name));
}

std::optional<Point> pointIn(const Json& step, const char* key) {
  if (!step.contains(key)) return std::nullopt;
  const Json& pair = step[key];
  const auto isPlace = [](const Json& number) {
    return number.is_number_unsigned() && number < kMaxSide;
  };
  if (!pair.is_array() || pair.size() != 2 || !isPlace(pair[0]) || !isPlace(pair[1]))
    throw UsageError(std::format("\"{}\" must be a pixel, such as [120, 45]", key));
  return Point{pair[0], pair[1]};
}

void readViewOf(Lesson::Step& step, const Json& json) {
  const std::string view = fieldOf(json, "view", "single");
  step.view = std::ranges::find(Lesson::kViews, view) - Lesson::kViews.begin();
  if (step.view == Lesson::kViews.size())
    throwUnknown("view", view, {Lesson::kViews.begin(), Lesson::kViews.end()});
  for (const std::string& name : namesIn(json, "show"))
    step.shown.push_back(step.recipe.portNamed(name));
  if (step.shown.empty()) step.shown = {step.recipe.firstResult()};
  const bool compares =
      step.view > 0 && Lesson::kViews[step.view] != "grid" && step.view < Lesson::kViews.size() - 3;
  if (compares && step.shown.size() == 1) step.shown.insert(step.shown.begin(), Port{});
  const std::size_t most = view == "side-by-side" ? 4 : 1 + static_cast<std::size_t>(compares);
  if (step.shown.size() > most)
    throw UsageError(std::format("the view {} can show at most {}: shorten \"show\"", view, most));
  step.selected = step.recipe.portNamed(
      fieldOf(json, "select", step.recipe.nameOf(step.shown.back())).get<std::string>());
  step.explained = pointIn(json, "explain");
  step.centre =
      json.contains("zoom") && !json.contains("centre") ? step.explained : pointIn(json, "centre");
  if (json.contains("zoom") != step.centre.has_value())
    throw UsageError(R"("zoom" and "centre" go together)");
  const Parameter zoom{.key = "zoom", .label = {}, .help = {}, .minimum = 1, .maximum = 64};
  if (step.centre) step.zoom = zoom.parse(typedText(json["zoom"]), "view").value_or(1);
}

}  // namespace

Lesson Lesson::fromJson(std::string_view text, const std::filesystem::path& folder) {
  constexpr std::size_t kMostSteps = 200;
  const Json json = parseJson(text, "lesson");
  checkFormat(json, "lesson", kFormat);
  allowOnly(json, "lesson", {"format", "title", "steps"});
  Lesson lesson{fieldOf(json, "title", "Lesson"), {}};
  const Json steps = fieldOf(json, "steps", Json::array());
  if (steps.empty() || steps.size() > kMostSteps)
    throw UsageError(std::format("a lesson needs from 1 to {} \"steps\"", kMostSteps));
  for (const Json& each : steps) {
    try {
      allowOnly(each, "step",
                {"image", "recipe", "set", "view", "show", "select", "zoom", "centre", "explain",
                 "say", "try"});
      if (lesson.steps.empty() && !(each.contains("image") && each.contains("recipe")))
        throw UsageError(R"(the first step needs an "image" and a "recipe")");
      Step step = lesson.steps.empty()
                      ? Step()
                      : Step{lesson.steps.back().image, lesson.steps.back().recipe};
      if (each.contains("image")) readImageOf(step, each["image"], folder);
      if (each.contains("recipe")) step.recipe = recipeOfLesson(each["recipe"], folder);
      for (const std::string& setting : namesIn(each, "set")) step.recipe.set(setting);
      step.recipe.check();
      readViewOf(step, each);
      step.say = fieldOf(each, "say", "");
      step.invitation = fieldOf(each, "try", "");
      lesson.steps.push_back(std::move(step));
    } catch (const UsageError& error) {
      throw UsageError(std::format("step {}: {}", lesson.steps.size() + 1, error.what()));
    }
  }
  return lesson;
}

Lesson Lesson::read(const std::filesystem::path& path) try {
  return fromJson(readStart(path, kMaxRecipeBytes + 1), path.parent_path());
} catch (const FileError& error) {
  throw UsageError(error.what());
} catch (const UsageError& error) {
  throw UsageError(std::format("{}: {}", path.string(), error.what()));
}

}  // namespace limen

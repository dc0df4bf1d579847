#pragma once

#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include <QString>

#include "core/engine/engine.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/recipe_json.hpp"
#include "core/text.hpp"

namespace limen::testing {

inline Recipe recipeWith(std::string_view name, const std::vector<std::string>& settings) {
  Recipe recipe = builtinRecipe(name);
  for (const std::string& setting : settings) recipe.set(setting);
  return recipe;
}

/// Stages of these types, each reading the one before.
inline Recipe lineOf(const std::vector<std::string>& types,
                     const std::vector<std::string>& settings) {
  Recipe recipe = recipeFromJson(
      std::format(R"({{"format": 1, "stages": [{{"type": "gray"}}, {{"type": "{}"}}]}})",
                  joined(types, R"("}, {"type": ")")));
  for (const std::string& setting : settings) recipe.set(setting);
  return recipe;
}

/// One run of a recipe, with its outputs by name and on the host.
class Trial {
 public:
  Trial(Engine& engine, const Image& image, std::string_view builtin,
        const std::vector<std::string>& settings, const std::vector<std::string>& wanted,
        RunOptions options = {})
      : Trial(engine, Source(image), recipeWith(builtin, settings), wanted, options) {}

  Trial(Engine& engine, const Source& source, Recipe recipe,
        const std::vector<std::string>& wanted = {"all"}, RunOptions options = {})
      : engine_(engine),
        recipe_(std::move(recipe)),
        ports_(recipe_.portsNamed(wanted)),
        result_(engine.run(recipe_, source, ports_, options)),
        context_(std::format("{}x{}x{} {} with", source.image().width, source.image().height,
                             source.image().channels, nameOf(source.image().type))) {
    for (const Stage& each : recipe_.stages) {
      context_ += std::format(" {}:", each.id);
      for (std::size_t i = 0; i < each.settings.size(); ++i)
        context_ += std::format(" {}", each.type->parameters[i].format(each.settings[i]));
    }
  }

  /// Those of all stages, on one line.
  QString notices() const {
    QString all;
    for (const auto& result : result_.stages) {
      for (const Notice& notice : result ? result->notices : std::vector<Notice>())
        all += QString::fromStdString(notice.text);
    }
    return all;
  }

  const Value& value(std::string_view port) const {
    return result_.values.at(std::ranges::find(ports_, recipe_.portNamed(port)) - ports_.begin());
  }
  Image operator[](std::string_view port) const {
    return engine_.backend().download(value(port).image);
  }
  const StageResult& stage(std::string_view id) const {
    return *result_.stages.at(recipe_.indexOf(id));
  }
  const std::string& context() const { return context_; }

 private:
  Engine& engine_;
  Recipe recipe_;
  std::vector<Port> ports_;
  RunResult result_;
  std::string context_;
};

/// What one stage makes of an image. Settings are "parameter=value".
inline Image through(Engine& engine, const Image& image, const std::string& type,
                     std::vector<std::string> settings = {}) {
  for (std::string& setting : settings) setting = std::format("{}.{}", type, setting);
  return Trial(engine, Source(image), lineOf({type}, settings), {type})[type];
}

}  // namespace limen::testing

/// Declares `engine` for the current row of `addBackendRows`, or leaves the test.
#define ENGINE_OF_ROW()             \
  auto rowBackend = backendOfRow(); \
  if (!rowBackend) return;          \
  Engine engine(std::move(rowBackend))

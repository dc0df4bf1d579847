#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/engine/engine.hpp"
#include "core/recipe/builtin.hpp"

namespace limen::testing {

inline Recipe recipeWith(std::string_view name, const std::vector<std::string>& settings) {
  Recipe recipe = builtinRecipe(name);
  for (const std::string& setting : settings) recipe.set(setting);
  return recipe;
}

/// One run of a built-in recipe, with its outputs by name and on the host.
class Trial {
 public:
  Trial(Engine& engine, const Image& image, std::string_view recipe,
        const std::vector<std::string>& settings, const std::vector<std::string>& wanted,
        RunOptions options = {})
      : engine_(engine),
        recipe_(recipeWith(recipe, settings)),
        ports_(recipe_.portsNamed(wanted)),
        result_(engine.run(recipe_, Source(image), ports_, options)),
        context_(fmt::format("{} on {}x{}x{} {} with {}", recipe, image.width, image.height,
                             image.channels, nameOf(image.type), fmt::join(settings, " "))) {}

  const Value& value(std::string_view port) const {
    return result_.values.at(std::find(ports_.begin(), ports_.end(), recipe_.portNamed(port)) -
                             ports_.begin());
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

}  // namespace limen::testing

/// Declares `engine` for the current row of `addBackendRows`, or leaves the test.
#define ENGINE_OF_ROW()             \
  auto rowBackend = backendOfRow(); \
  if (!rowBackend) return;          \
  Engine engine(std::move(rowBackend))

#include "core/batch/plan.hpp"

#include <algorithm>
#include <format>

#include "core/errors.hpp"
#include "core/files/formats.hpp"
#include "core/recipe/editing.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {

BatchPlan::BatchPlan(const BatchJob& planned) : job(planned), recipe(planned.recipe) {
  if (recipe.stages.empty())
    throw UsageError("the recipe has no stages, so there is nothing to save");
  std::vector<std::string> results = job.save.empty() ? recipe.results : job.save;
  if (!job.reference.empty()) {
    std::error_code ignored;
    if (!exists(job.reference, ignored))
      throw UsageError(
          std::format("there is no reference '{}'. Check the path", job.reference.string()));
    results.push_back(ensureScore(recipe, job.save));
  }
  recipe.results = results;
  recipe.check();
  wanted = recipe.portsNamed(results);
  recipeJson = toJson(recipe);
  if (!job.outlines.empty() && !savesObjects())
    throw UsageError(
        job.save.empty()
            ? "outlines are those of objects: use a recipe that saves some, such as count"
            : "outlines are those of objects: name an objects stage in --save");
  if (const auto reason = job.backend == BackendChoice::Cuda ? whyNoCuda() : std::nullopt)
    throw UsageError(std::format("CUDA cannot be used: {}. Use --backend cpu or auto", *reason));
}

bool BatchPlan::savesObjects() const {
  return std::ranges::any_of(
      wanted, [this](const Port& port) { return recipe.kindOf(port) == Kind::Labels; });
}

std::vector<std::string> BatchPlan::figureKeys() const {
  std::vector<std::string> keys;
  for (const Stage& stage : recipe.stages) {
    for (const ReportedFigure& figure : stage.type->figures)
      keys.push_back(stage.nameOf(figure.key));
  }
  return keys;
}

std::string BatchPlan::outputName(const std::string& base, int page, const Port& port,
                                  std::string_view extension) const {
  return std::format("{}{}.{}{}", base, page > 0 ? std::format(".p{:03}", page) : "",
                     recipe.nameOf(port), extension);
}

std::vector<std::string> BatchPlan::basesOf(const std::string& outputName) const {
  std::vector<std::string> bases;
  const std::string name = lowerCase(outputName);
  if (!name.ends_with(".png") && !name.ends_with(".tif")) return bases;
  const std::string_view stem(name.data(), name.size() - 4);
  for (const Port& port : wanted) {
    const std::string ending = lowerCase('.' + recipe.nameOf(port));
    if (!stem.ends_with(ending)) continue;
    const std::string base(stem.substr(0, stem.size() - ending.size()));
    bases.push_back(base);
    const std::size_t digits = base.find_last_not_of("0123456789") + 1;
    if (base.size() - digits >= 3 && base.substr(0, digits).ends_with(".p"))
      bases.push_back(base.substr(0, digits - 2));
  }
  return bases;
}

}  // namespace limen

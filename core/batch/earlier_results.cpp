#include "core/batch/earlier_results.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <unordered_set>

#include "core/engine/result_cache.hpp"
#include "core/errors.hpp"
#include "core/files/formats.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// Equal for two outputs that the same steps lead to, whatever else their recipes hold.
std::pair<ResultKey, int> lineageOf(const Recipe& recipe, const Port& port) {
  const Port& origin = recipe.resolve(port);
  return {origin.isSource() ? 0 : resultKeys(recipe, 0)[recipe.indexOf(origin.stage)],
          origin.output};
}

bool sameStepsMade(const fs::path& path, const BatchPlan& plan, const Port& port) try {
  const std::string json = ImageFile(path).embeddedRecipe().value_or("");
  if (json == plan.recipeJson) return true;
  const Recipe earlier = recipeFromJson(json);
  return lineageOf(earlier, earlier.portNamed(plan.recipe.nameOf(port))) ==
         lineageOf(plan.recipe, port);
} catch (const UsageError&) {
  return false;
} catch (const FileError&) {
  // It is no image, so there is no result to lose.
  return true;
}

void refuseIfOther(const BatchPlan& plan, const std::string& folder, const std::string& name) {
  const std::string stem = fs::path(name).stem().string();
  for (const Port& port : plan.wanted) {
    const fs::path path = plan.job.folder / folder / name;
    if (stem.ends_with('.' + plan.recipe.nameOf(port)) && !sameStepsMade(path, plan, port))
      throw WouldReplace(path);
  }
}

}  // namespace

WouldReplace::WouldReplace(const fs::path& file)
    : UsageError(std::format("'{}' was made by a different recipe or program. Choose another "
                             "folder, or add --overwrite",
                             file.string())) {}

void refuseToReplaceOthers(const BatchPlan& plan, std::span<const InputFile> files) {
  std::map<std::string, std::unordered_set<std::string>> basesByFolder;
  for (const InputFile& file : files) {
    const fs::path base = file.base;
    basesByFolder[base.parent_path()].insert(lowerCase(base.filename()));
  }
  for (const auto& [folder, bases] : basesByFolder) {
    std::error_code ignored;
    for (const fs::directory_entry& entry :
         fs::directory_iterator(plan.job.folder / folder, ignored)) {
      const std::string name = entry.path().filename();
      if (std::ranges::any_of(plan.basesOf(name), [&own = bases](const std::string& base) {
            return own.contains(base);
          }))
        refuseIfOther(plan, folder, name);
    }
  }
}

fs::path unusedBase(const fs::path& folder, const std::string& stem,
                    const std::vector<std::string>& endings) {
  std::string base = stem;
  const auto isTaken = [&](const std::string& ending) {
    return exists(symlink_status(folder / (base + ending)));
  };
  for (int number = 2; std::ranges::any_of(endings, isTaken); ++number)
    base = std::format("{}-{}", stem, number);
  return folder / base;
}

}  // namespace limen

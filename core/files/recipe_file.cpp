#include "core/files/recipe_file.hpp"

#include <algorithm>
#include <format>

#include "core/errors.hpp"
#include "core/files/formats.hpp"
#include "core/files/image_file.hpp"
#include "core/files/whole_file.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {

Recipe readRecipe(const std::filesystem::path& path) {
  try {
    if (!formatOfFile(path)) return recipeFromJson(readStart(path, kMaxRecipeBytes + 1));
    if (const auto json = ImageFile(path).embeddedRecipe()) return recipeFromJson(*json);
    throw UsageError(
        "this image carries no recipe. Name a built-in recipe, a .limen file or an image that "
        "Limen wrote");
  } catch (const FileError& error) {
    throw UsageError(error.what());
  } catch (const UsageError& error) {
    throw UsageError(std::format("{}: {}", path.string(), error.what()));
  }
}

Recipe findRecipe(const std::string& nameOrPath) {
  const auto builtins = builtinRecipes();
  const bool builtin = std::ranges::any_of(
      builtins, [&](const BuiltinRecipe& recipe) { return recipe.name == nameOrPath; });
  std::error_code ignored;
  const bool meantAsFile = nameOrPath.find_first_of("./") != std::string::npos ||
                           std::filesystem::is_regular_file(nameOrPath, ignored);
  return !builtin && meantAsFile ? readRecipe(nameOrPath) : builtinRecipe(nameOrPath);
}

}  // namespace limen

#include "core/recipe/builtin.hpp"

#include <array>

#include "core/errors.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {

std::span<const BuiltinRecipe> builtinRecipes() {
  static constexpr std::array kRecipes{
#include "builtin_recipes.inc"
  };
  return kRecipes;
}

Recipe builtinRecipe(std::string_view name) {
  std::vector<std::string_view> names;
  for (const BuiltinRecipe& recipe : builtinRecipes()) {
    if (recipe.name == name) return recipeFromJson(recipe.json);
    names.push_back(recipe.name);
  }
  throwUnknown("recipe", name, names);
}

}  // namespace limen

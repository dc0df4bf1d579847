#pragma once

#include <span>
#include <string_view>

#include "core/recipe/recipe.hpp"

namespace limen {

struct BuiltinRecipe {
  std::string_view name;
  std::string_view summary;
  std::string_view json;
};

/// The recipe that the studio starts with.
constexpr std::string_view kDefaultRecipe = "edges-and-otsu";

std::span<const BuiltinRecipe> builtinRecipes();

/// Throws UsageError.
Recipe builtinRecipe(std::string_view name);

}  // namespace limen

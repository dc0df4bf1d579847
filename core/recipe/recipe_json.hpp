#pragma once

#include <string>
#include <string_view>

#include "core/recipe/recipe.hpp"

namespace limen {

constexpr int kRecipeFormat = 1;
constexpr std::size_t kMaxRecipeBytes = 1 << 20;

/// With every parameter spelled out, so that a later change of defaults cannot change its results.
std::string toJson(const Recipe& recipe);

/// Throws UsageError. A recipe that is well formed but has `problems` is returned, to be mended.
Recipe recipeFromJson(std::string_view text);

}  // namespace limen

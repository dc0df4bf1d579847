#pragma once

#include <filesystem>
#include <string>

#include "core/recipe/recipe.hpp"

namespace limen {

/// From a .limen file, or from a PNG or TIFF that Limen wrote. Throws UsageError.
Recipe readRecipe(const std::filesystem::path& path);

/// A built-in recipe by name, or else a file. Throws UsageError.
Recipe findRecipe(const std::string& nameOrPath);

}  // namespace limen

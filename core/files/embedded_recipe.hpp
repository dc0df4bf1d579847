#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace limen {

/// A PNG keeps its recipe in a text chunk with this keyword. A TIFF keeps it in its description,
/// after this word and a colon.
constexpr std::string_view kRecipeKeyword = "limen-recipe";

std::optional<std::string> recipeInPng(const std::filesystem::path& path);

}  // namespace limen

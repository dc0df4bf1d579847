#pragma once

#include <string_view>

namespace limen {

/// A PNG keeps its recipe in a text chunk with this keyword. A TIFF keeps it in its description,
/// after this word and a colon.
constexpr std::string_view kRecipeKeyword = "limen-recipe";

}  // namespace limen

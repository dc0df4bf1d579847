#pragma once

#include <filesystem>

#include "core/lessons/pattern.hpp"
#include "core/recipe/recipe.hpp"

namespace limen {

/// A guided tour. docs/teaching.md describes its file.
struct Lesson {
  static constexpr int kFormat = 1;
  /// The first seven are the ways to compare, in their order.
  static constexpr std::array<std::string_view, 10> kViews{
      "single",  "side-by-side", "wipe",  "flicker",    "difference",
      "overlay", "grid",         "fates", "hysteresis", "otsu"};

  struct Sample {
    std::string name;
  };

  struct Step {
    std::variant<Sample, Pattern, std::filesystem::path> image{};
    Recipe recipe{};
    std::size_t view = 0;
    /// For the panes, and for the form.
    std::vector<Port> shown{};
    Port selected{};
    /// The pixel in the middle of the view, unless the image is fitted.
    std::optional<Point> centre{};
    double zoom = 1;
    std::optional<Point> explained{};
    std::string say{};
    std::string invitation{};
  };

  std::string title;
  std::vector<Step> steps;

  /// Paths in it start from `folder`. Both throw UsageError.
  static Lesson fromJson(std::string_view text, const std::filesystem::path& folder);
  static Lesson read(const std::filesystem::path& path);
};

}  // namespace limen

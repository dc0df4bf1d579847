#pragma once

#include "core/explain/edge_map.hpp"
#include "core/view/distribution.hpp"

namespace limen {

/// Why one pixel came out as it did, stage by stage, in the engine's own numbers.
struct Explanation {
  using Numbers = std::vector<std::pair<std::string, double>>;

  /// The pixels around it, row by row, with the stage's own border.
  struct Window {
    int radius = 0;
    std::vector<double> values{};

    double at(int dx, int dy) const {
      return values[(dy + radius) * (2 * radius + 1) + dx + radius];
    }
  };

  struct Step {
    std::string stage;
    std::string_view type;
    std::string title;
    std::string text{};
    /// "value" is the stage's output.
    Numbers numbers{};
    std::optional<Window> window{};
    /// Of the channels, or along one side of the window.
    std::vector<double> weights{};
    /// Offsets within the window.
    std::vector<Point> rivals{};
    std::optional<Distribution> histogram{};

    /// NaN if it is not there.
    double operator[](std::string_view key) const;
  };

  /// Its fate is another on the far side of this setting.
  struct Tipping {
    std::string parameter;
    double value;
    /// As "stage.parameter=value": a round value on the far side, with what must be set beside it.
    std::vector<std::string> settings{};

    void applyTo(Recipe& recipe) const {
      for (const std::string& setting : settings) recipe.set(setting);
    }
  };

  Point pixel;
  std::string verdict{};
  std::vector<Step> steps{};
  /// These are from the last edges stage, or the last threshold of any kind.
  std::optional<Fate> fate{};
  std::optional<Tipping> tipping{};
  /// In the source, from a rescued pixel to a strong one.
  std::vector<Point> path{};
  /// If the line ends in a mask, labels or a page.
  std::optional<bool> foreground{};

  /// Follows the first inputs that lead to `port`. Throws UsageError for a pixel outside the image.
  static Explanation of(Engine& engine, const Recipe& recipe, const Source& source,
                        const Port& port, Point pixel);

  std::string text() const;
  /// On one line.
  std::string json() const;
};

}  // namespace limen

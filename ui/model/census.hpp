#pragma once

#include <functional>

#include "core/engine/engine.hpp"
#include "core/objects/object_table.hpp"
#include "core/view/picture.hpp"

namespace limen::ui {

// The objects that the studio lists. Like the other results, these are worked out on the worker's
// thread.

/// The labels that belong with a selected stage: its own, or else the recipe's last.
std::optional<Port> labelsFor(const Recipe& recipe, const Port& selected);

/// Equal wherever the same steps lead to a port.
ResultKey keyOf(const Recipe& recipe, const Port& port);

struct Census {
  Port port;
  ResultKey key = 0;
  ObjectTable table;
};

/// The count of objects at other levels of the threshold that they come from.
struct CountCurve {
  struct Subject {
    /// With that threshold made manual, and on the side that it chose.
    Recipe recipe;
    Port labels;
    std::string threshold;

    /// Nothing if no threshold is upstream.
    static std::optional<Subject> of(
        const Recipe& recipe, const Port& labels,
        const std::function<std::vector<Figure>(const std::string&)>& figuresOf);
  };

  std::string threshold;
  Range range;
  /// Levels, rising, with their counts.
  std::vector<std::pair<double, double>> points;
};

/// Nothing if `interrupted` said so between two levels.
std::optional<CountCurve> computeCountCurve(Engine& engine, const Source& source,
                                            const CountCurve::Subject& subject,
                                            const std::function<bool()>& interrupted);

}  // namespace limen::ui

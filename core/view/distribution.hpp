#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/stage/value.hpp"

namespace limen {

/// A histogram in the units that users type, with what Otsu's method sees in it.
struct Distribution {
  /// The pixels on one side of a level.
  struct Class {
    double share = 0;
    double mean = kNaN;
  };

  double first = 0;  ///< The value in the middle of the first bin.
  double binWidth = 1;
  bool whole = true;  ///< Each bin is one whole number.
  std::vector<std::uint64_t> counts;
  /// The between-class variance of a split after each bin.
  std::vector<double> variance;
  /// Where that is greatest.
  std::optional<double> otsuLevel;

  /// Of a part of a value, or all of it. A colour image counts by its BT.601 gray. Ridges leave out
  /// their zeros, and are in the units of the edge thresholds.
  static Distribution of(const Value& value, Backend& backend, std::optional<Rect> part = {});

  double valueOf(std::size_t bin) const { return first + static_cast<double>(bin) * binWidth; }
  /// Those up to the level, and those above it.
  std::pair<Class, Class> classesAt(double level) const;
  std::string csv() const;
};

}  // namespace limen

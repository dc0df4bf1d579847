#pragma once

#include <optional>

#include "kernels/backend.hpp"

// Keeping some of a mask's objects.

namespace limen {

/// A mask of the objects for which `keeps(stats, index)` holds.
template <class Keeps>
Image maskOf(Backend& backend, const Objects& objects, std::span<const ObjectStats> stats,
             Keeps keeps, bool withBackground = false) {
  std::vector<std::uint8_t> values(stats.size() + 1, withBackground ? 255 : 0);
  for (std::size_t i = 0; i < stats.size(); ++i) values[i + 1] = keeps(stats[i], i) ? 255 : 0;
  return backend.shapes().paint(objects.labels, values);
}

/// How many of the image's four sides an object reaches.
int sidesTouched(const ObjectStats& object, Size size);

/// A tenth of the typical object's area. Objects count by their width, so that neither a crowd of
/// specks nor one giant decides what is typical.
double automaticLeastArea(std::span<const ObjectStats> objects);

Image withHolesFilled(Backend& backend, const Image& mask, double greatestArea = HUGE_VAL);

}  // namespace limen

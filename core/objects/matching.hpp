#pragma once

#include <vector>

#include "kernels/shapes.hpp"

namespace limen {

/// How the objects of a result pair up with those of a reference.
struct Matching {
  std::size_t found = 0;
  std::size_t expected = 0;
  /// Pairs that share more than half of their union, which no object can do twice.
  std::size_t matched = 0;

  static Matching of(std::vector<Run> result, std::vector<Run> reference);
};

}  // namespace limen

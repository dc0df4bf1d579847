#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host_device.hpp"

namespace limen {

enum class Connectivity : std::uint8_t { Eight, Four };

/// A bit for each place where a run of one row meets a run of the row above. The `Left` words hold
/// each pixel's left neighbour. A diagonal meeting is marked at its right-hand pixel, where one row
/// starts as the other ends; `diagonals` is all ones if those count.
template <class Word>
LIMEN_HD Word contactMarks(Word own, Word ownLeft, Word above, Word aboveLeft, Word diagonals) {
  return (own & above & ~(ownLeft & aboveLeft)) |
         (diagonals & (own ^ above) & (ownLeft ^ aboveLeft) & (own ^ ownLeft));
}

/// Exact sums over an object's pixels. The box includes its right and bottom pixels.
struct ObjectStats {
  std::uint64_t area = 0;
  std::uint64_t sumX = 0;
  std::uint64_t sumY = 0;
  std::int32_t left = INT32_MAX;
  std::int32_t top = INT32_MAX;
  std::int32_t right = -1;
  std::int32_t bottom = -1;

  /// The pixels from `first` up to `end` of row `y`.
  LIMEN_HD static ObjectStats ofRun(int first, int end, int y) {
    const auto length = static_cast<std::uint64_t>(end - first);
    return {length, length * (first + end - 1) / 2, length * y, first, y, end - 1, y};
  }

  LIMEN_HD void merge(const ObjectStats& other) {
    area += other.area;
    sumX += other.sumX;
    sumY += other.sumY;
    left = std::min(left, other.left);
    top = std::min(top, other.top);
    right = std::max(right, other.right);
    bottom = std::max(bottom, other.bottom);
  }

  double centroidX() const { return static_cast<double>(sumX) / static_cast<double>(area); }
  double centroidY() const { return static_cast<double>(sumY) / static_cast<double>(area); }
  bool operator==(const ObjectStats&) const = default;
};

}  // namespace limen

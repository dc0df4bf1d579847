#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host_device.hpp"

namespace limen {

enum class Connectivity : std::uint8_t { Eight, Four };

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

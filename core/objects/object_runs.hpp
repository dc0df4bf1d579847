#pragma once

#include <span>
#include <vector>

#include "core/stage/value.hpp"

namespace limen {

/// The pixels of each object of a label image, on the host and in the source's coordinates.
class ObjectRuns {
 public:
  ObjectRuns() = default;
  ObjectRuns(const Value& labels, Backend& backend);

  std::size_t size() const { return starts_.size() - 1; }
  /// Those of label `index` + 1, in raster order.
  std::span<const Run> operator[](std::size_t index) const {
    return std::span(runs_).subspan(starts_[index], starts_[index + 1] - starts_[index]);
  }

 private:
  std::vector<Run> runs_;
  std::vector<std::size_t> starts_{0};
};

inline bool inRasterOrder(const Run& a, const Run& b) {
  return a.y != b.y ? a.y < b.y : a.first < b.first;
}

/// Calls `visit(a, b, pixels)` for each pair that overlaps once `b` is moved by `shift`. Both lists
/// are in raster order.
template <class Visit>
void forOverlaps(std::span<const Run> first, std::span<const Run> second, Point shift,
                 Visit visit) {
  for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end();) {
    const int pixels = std::min(a->end, b->end + shift.x) - std::max(a->first, b->first + shift.x);
    if (a->y == b->y + shift.y && pixels > 0) visit(*a, *b, pixels);
    std::pair(a->y, a->end) < std::pair(b->y + shift.y, b->end + shift.x) ? ++a : ++b;
  }
}

}  // namespace limen

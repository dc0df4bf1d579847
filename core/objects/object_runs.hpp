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

}  // namespace limen

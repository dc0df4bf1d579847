#include "core/objects/object_runs.hpp"

#include <algorithm>
#include <numeric>

namespace limen {

ObjectRuns::ObjectRuns(const Value& labels, Backend& backend)
    : starts_(std::get<Objects>(labels.detail).count + 1) {
  const std::vector<Run> found = backend.shapes().runs(labels.image, labels.intensities);
  for (const Run& run : found) ++starts_[run.label];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<std::size_t> next = starts_;
  runs_.resize(found.size());
  for (Run run : found) {
    run.y += labels.origin.y;
    run.first += labels.origin.x;
    run.end += labels.origin.x;
    runs_[next[run.label - 1]++] = run;
  }
  for (std::size_t index = 0; index < size(); ++index) {
    std::sort(
        runs_.data() + starts_[index], runs_.data() + starts_[index + 1],
        [](const Run& a, const Run& b) { return a.y != b.y ? a.y < b.y : a.first < b.first; });
  }
}

}  // namespace limen

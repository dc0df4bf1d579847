#include "core/objects/matching.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/objects/object_runs.hpp"

namespace limen {

Matching Matching::of(std::vector<Run> result, std::vector<Run> reference) {
  const auto sortedAreas = [](std::vector<Run>& runs) {
    std::ranges::sort(runs, inRasterOrder);
    std::unordered_map<std::int32_t, std::int64_t> areas;
    for (const Run& run : runs) areas[run.label] += run.end - run.first;
    return areas;
  };
  const auto foundAreas = sortedAreas(result);
  const auto expectedAreas = sortedAreas(reference);
  std::map<std::pair<std::int32_t, std::int32_t>, std::int64_t> overlaps;
  forOverlaps(result, reference, {}, [&](const Run& a, const Run& b, int pixels) {
    overlaps[{a.label, b.label}] += pixels;
  });
  Matching matching{foundAreas.size(), expectedAreas.size()};
  for (const auto& [labels, shared] : overlaps)
    matching.matched +=
        3 * shared > foundAreas.at(labels.first) + expectedAreas.at(labels.second) ? 1 : 0;
  return matching;
}

}  // namespace limen

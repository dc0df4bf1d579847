#include "core/objects/selection.hpp"

#include <algorithm>
#include <cmath>

namespace limen {

int sidesTouched(const ObjectStats& object, Size size) {
  return static_cast<int>(object.left == 0) + static_cast<int>(object.top == 0) +
         static_cast<int>(object.right == size.width - 1) +
         static_cast<int>(object.bottom == size.height - 1);
}

double automaticLeastArea(std::span<const ObjectStats> objects) {
  std::vector<double> areas;
  double widths = 0;
  for (const ObjectStats& object : objects) widths += std::sqrt(areas.emplace_back(object.area));
  std::ranges::sort(areas);
  double passed = 0;
  for (const double area : areas) {
    passed += std::sqrt(area);
    if (2 * passed >= widths) return std::ceil(area / 10);
  }
  return 0;
}

Image withHolesFilled(Backend& backend, const Image& mask, double greatestArea) {
  // Objects join at corners, so the gaps between them do not.
  const Objects gaps = backend.label(backend.mask(mask, 0, Foreground::Dark), Connectivity::Four);
  const auto isHole = [&](const ObjectStats& gap, std::size_t /*index*/) {
    return sidesTouched(gap, mask.size()) == 0 && static_cast<double>(gap.area) <= greatestArea;
  };
  return maskOf(backend, gaps, backend.download(gaps), isHole, true);
}

}  // namespace limen

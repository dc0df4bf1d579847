#include "core/objects/outlines.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace limen {
namespace {

/// Walks around an object with its pixels on the right.
class Tracer {
 public:
  explicit Tracer(std::span<const Run> runs) : runs_(runs), passed_(runs.size()) {
    // Every ring goes up the left end of some run.
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (!passed_[i]) traceFrom({runs[i].first, runs[i].y + 1});
    }
  }

  std::vector<Ring> rings;

 private:
  /// The index of the run that holds a pixel, or -1.
  std::ptrdiff_t runAt(int x, int y) const {
    const auto found = std::ranges::partition_point(
        runs_, [&](const Run& run) { return run.y < y || (run.y == y && run.end <= x); });
    return found != runs_.end() && found->y == y && found->first <= x ? found - runs_.begin() : -1;
  }

  /// Whether the pixel ahead of a corner is set, on the right or on the left.
  bool isAhead(Point corner, Point way, int side) const {
    return runAt(corner.x + (way.x - side * way.y - 1) / 2,
                 corner.y + (way.y + side * way.x - 1) / 2) >= 0;
  }

  void traceFrom(Point start) {
    constexpr Point kUp{0, -1};
    Ring path;
    std::map<std::pair<int, int>, std::size_t> places;
    Point corner = start;
    Point way = kUp;
    do {
      if (way == kUp) passed_[runAt(corner.x, corner.y - 1)] = true;
      corner = {corner.x + way.x, corner.y + way.y};
      const bool turnsRight = !isAhead(corner, way, 1);
      if (!turnsRight && !isAhead(corner, way, -1)) continue;
      way = turnsRight ? Point{-way.y, way.x} : Point{way.y, -way.x};
      // Where the path meets itself, the loop since then is a ring of its own.
      const auto [place, isNew] = places.try_emplace({corner.x, corner.y}, path.size());
      if (!isNew) {
        const Ring& loop = rings.emplace_back(
            path.begin() + static_cast<std::ptrdiff_t>(place->second), path.end());
        path.resize(place->second);
        for (std::size_t i = 1; i < loop.size(); ++i) places.erase({loop[i].x, loop[i].y});
      }
      path.push_back(corner);
    } while (corner != start || way != kUp);
    rings.push_back(std::move(path));
  }

  std::span<const Run> runs_;
  std::vector<bool> passed_;
};

/// Positive for an outer ring.
std::int64_t signedAreaOf(const Ring& ring) {
  std::int64_t area = 0;
  Point before = ring.back();
  for (const Point corner : ring)
    area += std::int64_t{corner.x} * (corner.y - std::exchange(before, corner).y);
  return area;
}

bool holdsPixel(const Ring& ring, Point pixel) {
  bool inside = false;
  Point before = ring.back();
  for (const Point corner : ring)
    inside = inside != ((std::exchange(before, corner).y <= pixel.y) != (corner.y <= pixel.y) &&
                        corner.x <= pixel.x);
  return inside;
}

}  // namespace

std::vector<Polygon> outlineOf(std::span<const Run> runs) {
  std::multimap<std::int64_t, Ring> bySize;
  for (Ring& ring : Tracer(runs).rings) bySize.emplace(signedAreaOf(ring), std::move(ring));
  std::vector<Polygon> polygons;
  for (auto outer = bySize.lower_bound(0); outer != bySize.end(); ++outer)
    polygons.push_back({outer->second});
  for (auto hole = bySize.begin(); hole->first < 0; ++hole) {
    const Point pixel = *std::ranges::min_element(
        hole->second, {}, [](Point corner) { return std::pair(corner.y, corner.x); });
    // The smallest outer ring around it, which is the largest one if no other is.
    std::find_if(polygons.begin(), polygons.end() - 1, [&](const Polygon& polygon) {
      return holdsPixel(polygon.front(), pixel);
    })->push_back(hole->second);
  }
  return polygons;
}

}  // namespace limen

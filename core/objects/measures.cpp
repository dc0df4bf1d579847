#include "core/objects/measures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace limen {
namespace {

constexpr double kPi = std::numbers::pi;

struct Place {
  double x, y;
};

double cross(Place origin, Place a, Place b) {
  return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

/// Of the pixels' corners: down the right side, then up the left.
std::vector<Place> hullOf(std::span<const Run> runs) {
  std::vector<Place> hull;
  hull.reserve(64);
  std::size_t fixed = 1;
  const auto add = [&](int x, int y) {
    const Place next{1.0 * x, 1.0 * y};
    while (hull.size() > fixed && cross(hull[hull.size() - 2], hull.back(), next) <= 0)
      hull.pop_back();
    hull.push_back(next);
  };
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (i + 1 < runs.size() && runs[i + 1].y == runs[i].y) continue;
    for (const int y : {runs[i].y, runs[i].y + 1}) add(runs[i].end, y);
  }
  fixed = hull.size();
  for (std::size_t i = runs.size(); i-- > 0;) {
    if (i > 0 && runs[i - 1].y == runs[i].y) continue;
    for (const int y : {runs[i].y + 1, runs[i].y}) add(runs[i].first, y);
  }
  return hull;
}

void measureHull(std::span<const Run> runs, Place pixel, Measures& out) {
  std::vector<Place> hull = hullOf(runs);
  for (Place& corner : hull) corner = {corner.x * pixel.x, corner.y * pixel.y};
  const auto squaredDistance = [](Place a, Place b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
  };
  const auto after = [&](std::size_t i) { return i + 1 < hull.size() ? i + 1 : 0; };
  double twiceArea = 0;
  double longest = 0;
  out.feretMin = HUGE_VAL;
  // Rotating calipers: the corner furthest from an edge moves on as the edge does.
  for (std::size_t i = 0, far = 1; i < hull.size(); ++i) {
    const Place from = hull[i];
    const Place to = hull[after(i)];
    twiceArea += cross(hull[0], from, to);
    while (cross(from, to, hull[after(far)]) > cross(from, to, hull[far])) far = after(far);
    out.feretMin =
        std::min(out.feretMin, cross(from, to, hull[far]) / std::sqrt(squaredDistance(from, to)));
    for (const Place opposite : {hull[far], hull[after(far)]})
      longest = std::max({longest, squaredDistance(from, opposite), squaredDistance(to, opposite)});
  }
  out.feretMax = std::sqrt(longest);
  out.solidity = std::min(2 * out.area / twiceArea, 1.0);
}

/// How many pixels an object shares with itself, moved down a row and right by `slant`.
double overlapOneRowDown(std::span<const Run> runs, int slant) {
  double shared = 0;
  for (auto own = runs.begin(), moved = own; own != runs.end() && moved != runs.end();) {
    const int end = moved->end + slant;
    if (own->y == moved->y + 1)
      shared += std::max(std::min(own->end, end) - std::max(own->first, moved->first + slant), 0);
    std::pair(own->y, own->end) < std::pair(moved->y + 1, end) ? ++own : ++moved;
  }
  return shared;
}

/// Crofton's formula, from how often lines in four directions cross the outline.
double perimeterOf(std::span<const Run> runs, double pixels, Place pixel) {
  const auto crossings = [&](int slant) { return 2 * (pixels - overlapOneRowDown(runs, slant)); };
  const double diagonal = std::atan2(pixel.y, pixel.x);
  return (diagonal * pixel.y * 2 * static_cast<double>(runs.size()) +
          (kPi / 2 - diagonal) * pixel.x * crossings(0) +
          kPi / 4 * pixel.x * std::sin(diagonal) * (crossings(1) + crossings(-1))) /
         2;
}

/// The ellipse with the same second moments, counting pixels as squares.
void measureEllipse(std::span<const Run> runs, const ObjectStats& stats, Place pixel,
                    Measures& out) {
  double xx = 0;
  double yy = 0;
  double xy = 0;
  for (const Run& run : runs) {
    const double length = run.end - run.first;
    const double x = ((run.first + run.end - 1) / 2.0 - stats.centroidX()) * pixel.x;
    const double y = (run.y - stats.centroidY()) * pixel.y;
    xx += length * (x * x + length * length * pixel.x * pixel.x / 12);
    yy += length * (y * y + pixel.y * pixel.y / 12);
    xy += length * x * y;
  }
  const double spread = std::hypot(xx - yy, 2 * xy);
  const auto axis = [&](double moment) {
    return 4 * std::sqrt(moment / 2 / static_cast<double>(stats.area));
  };
  out.majorAxis = axis(xx + yy + spread);
  out.minorAxis = axis(xx + yy - spread);
  out.angle = std::atan2(2 * xy, xx - yy) * 90 / kPi;
}

void measureIntensity(std::span<const Run> runs, Measures& out) {
  double counted = 0;
  out.least = out.greatest = kNaN;
  for (const Run& run : runs) {
    if (run.counted == 0) continue;
    counted += run.counted;
    out.sum += run.sum;
    out.least = std::fmin(out.least, run.least);
    out.greatest = std::fmax(out.greatest, run.greatest);
  }
  out.mean = counted > 0 ? out.sum / counted : kNaN;
}

}  // namespace

Measures Measures::of(std::span<const Run> runs, double across, double down) {
  ObjectStats stats;
  for (const Run& run : runs) stats.merge(ObjectStats::ofRun(run.first, run.end, run.y));
  const auto pixels = static_cast<double>(stats.area);
  Measures out{};
  out.area = pixels * across * down;
  out.perimeter = perimeterOf(runs, pixels, {across, down});
  out.centroidX = stats.centroidX() * across;
  out.centroidY = stats.centroidY() * down;
  out.left = stats.left;
  out.top = stats.top;
  out.width = stats.right - stats.left + 1;
  out.height = stats.bottom - stats.top + 1;
  out.circularity = std::min(4 * kPi * out.area / (out.perimeter * out.perimeter), 1.0);
  measureHull(runs, {across, down}, out);
  measureEllipse(runs, stats, {across, down}, out);
  measureIntensity(runs, out);
  return out;
}

std::span<const Measurement> measurements() {
  using enum Measurement::Unit;
  static constexpr std::array<Measurement, sizeof(Measures) / sizeof(double)> kAll{{
      {"area", "Area", Area, &Measures::area},
      {"perimeter", "Perimeter", Length, &Measures::perimeter},
      {"centroid_x", "X", Length, &Measures::centroidX},
      {"centroid_y", "Y", Length, &Measures::centroidY},
      {"left", "Left", Pixels, &Measures::left},
      {"top", "Top", Pixels, &Measures::top},
      {"width", "Width", Pixels, &Measures::width},
      {"height", "Height", Pixels, &Measures::height},
      {"circularity", "Circularity", None, &Measures::circularity},
      {"solidity", "Solidity", None, &Measures::solidity},
      {"major_axis", "Major axis", Length, &Measures::majorAxis},
      {"minor_axis", "Minor axis", Length, &Measures::minorAxis},
      {"angle", "Angle", Degrees, &Measures::angle},
      {"feret_max", "Greatest Feret", Length, &Measures::feretMax},
      {"feret_min", "Least Feret", Length, &Measures::feretMin},
      {"mean_intensity", "Mean", None, &Measures::mean},
      {"min_intensity", "Minimum", None, &Measures::least},
      {"max_intensity", "Maximum", None, &Measures::greatest},
      {"sum_intensity", "Sum", None, &Measures::sum},
  }};
  return kAll;
}

}  // namespace limen

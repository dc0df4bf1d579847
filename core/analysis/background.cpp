#include "core/analysis/background.hpp"

#include <algorithm>

#include "core/analysis/evidence.hpp"
#include "core/analysis/levels.hpp"

namespace limen {
namespace {

Image withoutObjects(Backend& backend, const Image& gray, int radius, Foreground objects) {
  const bool bright = objects == Foreground::Bright;
  Filters& filters = backend.filters();
  // Without a margin, light that fades toward the frame would be taken for an object there.
  const Image framed =
      filters.crop(gray, {-radius, -radius, gray.width + 2 * radius, gray.height + 2 * radius});
  const Image shrunk = filters.extreme(framed, radius, bright ? Extreme::Least : Extreme::Greatest);
  return filters.crop(filters.extreme(shrunk, radius, bright ? Extreme::Greatest : Extreme::Least),
                      {radius, radius, gray.width, gray.height});
}

/// Most of a window is background, so the objects are the longer tail about its mean.
Foreground sideOfDetail(Backend& backend, const Image& gray, int radius) {
  Filters& filters = backend.filters();
  const Image whole = asWholeNumbers(backend, gray);
  const int middle = binCountOf(whole.type) / 2;
  const Image detail =
      filters.flatten(whole, filters.mean(whole, radius), {false, static_cast<float>(middle)});
  double skew = 0;
  double offset = -middle;
  for (const std::uint64_t count : backend.histogram(detail).counts) {
    skew += static_cast<double>(count) * offset * offset * offset;
    ++offset;
  }
  return skew < 0 ? Foreground::Dark : Foreground::Bright;
}

}  // namespace

WindowBackground WindowBackground::of(Backend& backend, const Image& gray,
                                      std::optional<int> radius,
                                      std::optional<Foreground> objects) {
  const int widest = std::clamp(std::max(gray.width, gray.height) / 24, 15, kMaxWindowRadius);
  WindowBackground found{{}, radius.value_or(widest)};
  found.objects = objects ? *objects : sideOfDetail(backend, gray, found.radius);
  found.image = withoutObjects(backend, gray, found.radius, found.objects);
  if (radius) return found;

  const Samples samples = Samples::of(backend, gray, 32);
  const Image flat =
      backend.filters().flatten(gray, found.image, {false, static_cast<float>(samples.mean())});
  constexpr double kRadiiPerWindow = 6;
  const double needed =
      kRadiiPerWindow * typicalRadius(backend, backend.otsu(flat, {}, found.objects).mask);
  found.radius = std::clamp(static_cast<int>(needed), 15, widest);
  if (found.radius < widest)
    found.image = withoutObjects(backend, gray, found.radius, found.objects);
  return found;
}

}  // namespace limen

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

/// The objects that are left when a background is taken away.
struct Remains {
  int windowRadius;
  double contrast;
  bool areNoise;

  static Remains of(Backend& backend, const Image& gray, const WindowBackground& background) {
    constexpr double kRadiiPerWindow = 6;
    const auto mean = static_cast<float>(Samples::of(backend, gray, 32).mean());
    const Image flat = backend.filters().flatten(gray, background.image, {false, mean});
    const Threshold found = backend.otsu(flat, {}, background.objects);
    const double radius = typicalRadius(backend, found.mask);
    backend.finish();
    return {static_cast<int>(kRadiiPerWindow * radius), gapAt(backend, flat, *found.level),
            isOnlyNoise(backend, flat, *found.level)};
  }
};

}  // namespace

WindowBackground WindowBackground::of(Backend& backend, const Image& gray,
                                      std::optional<int> radius,
                                      std::optional<Foreground> objects) {
  constexpr int kNarrowest = 15;
  const int widest =
      std::clamp(std::max(gray.width, gray.height) / 24, kNarrowest, kMaxWindowRadius);
  const Foreground side = objects ? *objects : sideOfDetail(backend, gray, radius.value_or(widest));
  bool isBare = false;
  const auto within = [&](int reach) {
    return WindowBackground{withoutObjects(backend, gray, reach, side), reach, side, isBare};
  };
  WindowBackground wide = within(radius.value_or(widest));
  if (radius) return wide;

  Remains remains = Remains::of(backend, gray, wide);
  isBare = wide.isBare = remains.areNoise;
  if (remains.windowRadius > 2 * kNarrowest) {
    // Broad stains may outweigh a little ink, which stands out further once they are gone.
    WindowBackground narrow = within(kNarrowest);
    const Remains fine = Remains::of(backend, gray, narrow);
    if (fine.contrast > 1.5 * remains.contrast) remains = fine;
    if (remains.windowRadius <= kNarrowest) return narrow;
  }
  const int needed = std::max(remains.windowRadius, kNarrowest);
  return needed < widest ? within(needed) : wide;
}

}  // namespace limen

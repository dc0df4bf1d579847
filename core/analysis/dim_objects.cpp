#include "core/analysis/dim_objects.hpp"

#include <algorithm>

#include "core/analysis/levels.hpp"
#include "core/analysis/two_classes.hpp"
#include "core/objects/selection.hpp"

namespace limen {
namespace {

using Bins = DenseBins<std::uint64_t>;

TwoClasses::Class classOf(const Bins& bins) {
  TwoClasses::Class all;
  bins.forEach(
      [&](double level, std::uint64_t count) { all.add(level, static_cast<double>(count)); });
  return all;
}

/// Divides the background again and again, while that takes a clear minority from it.
float lastClearLevel(const Histogram& histogram, Cut cut) {
  const Binning& binning = histogram.binning;
  const bool bright = cut.foreground == Foreground::Bright;
  Bins background = binsOf(histogram);
  const auto divideAfter = [&](int bin) {
    const Bins lower{background.counts, background.first, bin + 1};
    const Bins upper{background.counts, bin + 1, background.end};
    background = bright ? lower : upper;
    return TwoClasses{classOf(lower), classOf(upper)};
  };
  // Far dimmer things are stray light, or the tips of noise that was cut off at zero.
  constexpr double kMostRatio = 20;
  const int first = binning.isReal() ? binning.binOf(cut.level) : static_cast<int>(cut.level);
  const double leastGap = std::max(divideAfter(first).gap() / kMostRatio, 2.0);
  for (Split split; (split = otsuSplit(background)).exists();) {
    const TwoClasses classes = divideAfter(static_cast<int>(split.level));
    const bool isMinority = (classes.brightShare() < 0.5) == bright;
    if (classes.gap() < leastGap || !classes.areClearlyApart() || !isMinority) break;
    cut.level = binning.levelOf(split);
  }
  return cut.level;
}

}  // namespace

Cut withDimObjects(Backend& backend, const Image& gray, const Histogram& histogram, Cut cut) {
  const Cut further{lastClearLevel(histogram, cut), cut.foreground};
  if (further.level == cut.level) return cut;
  const auto piecesAt = [&](Cut at) {
    return backend.download(
        backend.label(backend.mask(gray, at.level, at.foreground), Connectivity::Eight));
  };
  // The rims of bright objects stand clear too, but are no new objects. Noise is mostly specks.
  const std::vector<ObjectStats> found = piecesAt(cut);
  const std::vector<ObjectStats> pieces = piecesAt(further);
  const double leastArea = std::max(2 * automaticLeastArea(found), 9.0);
  const auto objects = std::ranges::count_if(pieces, [&](const ObjectStats& piece) {
    return static_cast<double>(piece.area) >= leastArea;
  });
  return 10 * objects > 11 * std::ssize(found) && 2 * objects > std::ssize(pieces) ? further : cut;
}

}  // namespace limen

#include "core/analysis/dim_objects.hpp"

#include <algorithm>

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
  const bool bright = cut.foreground == Foreground::Bright;
  const Binning& binning = histogram.binning;
  const int boundary =
      1 + (binning.isReal() ? binning.binOf(cut.level) : static_cast<int>(cut.level));
  Bins background{histogram.counts.data(), 0, static_cast<int>(histogram.counts.size())};
  (bright ? background.end : background.first) = boundary;
  for (Split split; (split = otsuSplit(background)).exists();) {
    const Bins lower{background.counts, background.first, static_cast<int>(split.level) + 1};
    const Bins upper{background.counts, lower.end, background.end};
    const TwoClasses classes{classOf(lower), classOf(upper)};
    const bool isRounding = classes.gap() < 2;
    if (isRounding || !classes.areClearlyApart() || (classes.brightShare() < 0.5) != bright) break;
    background = bright ? lower : upper;
    cut.level = binning.levelOf(split);
  }
  return cut.level;
}

}  // namespace

Cut withDimObjects(Backend& backend, const Image& gray, Cut cut) {
  const Cut further{lastClearLevel(backend.histogram(gray), cut), cut.foreground};
  if (further.level == cut.level) return cut;
  const auto piecesAt = [&](Cut at) {
    return backend.download(
        backend.label(backend.mask(gray, at.level, at.foreground), Connectivity::Eight));
  };
  // The rims of bright objects stand clear too, but are no new objects. Nor are specks.
  const std::vector<ObjectStats> found = piecesAt(cut);
  const auto counts = [least =
                           std::max(2 * automaticLeastArea(found), 9.0)](const ObjectStats& piece) {
    return static_cast<double>(piece.area) >= least;
  };
  const auto more = std::ranges::count_if(piecesAt(further), counts);
  return 10 * more > 11 * std::ssize(found) ? further : cut;
}

}  // namespace limen

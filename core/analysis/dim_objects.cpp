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

/// Keeps the part of a histogram that is behind its foreground, cut after cut.
class Background {
 public:
  explicit Background(const Histogram& histogram) : bins_(binsOf(histogram)) {}

  Split otsu() const { return otsuSplit(bins_); }
  TwoClasses classesAt(int bin) const { return {classOf(upTo(bin)), classOf(after(bin))}; }
  void drop(Foreground side, int bin) {
    bins_ = side == Foreground::Bright ? upTo(bin) : after(bin);
  }

 private:
  Bins upTo(int bin) const { return {bins_.counts, bins_.first, bin + 1}; }
  Bins after(int bin) const { return {bins_.counts, bin + 1, bins_.end}; }

  Bins bins_;
};

int binOf(const Histogram& histogram, float level) {
  return histogram.binning.isReal() ? histogram.binning.binOf(level) : static_cast<int>(level);
}

Foreground minorityOf(const TwoClasses& classes) {
  return classes.brightShare() < 0.5 ? Foreground::Bright : Foreground::Dark;
}

/// Divides the background again and again, while that takes a clear minority from it.
float lastClearLevel(const Histogram& histogram, Cut cut) {
  Background background(histogram);
  const auto divideAfter = [&](int bin) {
    const TwoClasses classes = background.classesAt(bin);
    background.drop(cut.foreground, bin);
    return classes;
  };
  // Far dimmer things are stray light, or the tips of noise that was cut off at zero.
  constexpr double kMostRatio = 20;
  const double leastGap =
      std::max(divideAfter(binOf(histogram, cut.level)).gap() / kMostRatio, 2.0);
  for (Split split; (split = background.otsu()).exists();) {
    const TwoClasses classes = divideAfter(static_cast<int>(split.level));
    if (classes.gap() < leastGap || !classes.areClearlyApart() ||
        minorityOf(classes) != cut.foreground)
      break;
    cut.level = histogram.binning.levelOf(split);
  }
  return cut.level;
}

std::vector<ObjectStats> piecesAt(Backend& backend, const Image& gray, Cut cut) {
  return backend.download(
      backend.label(backend.mask(gray, cut.level, cut.foreground), Connectivity::Eight));
}

/// Whether a tenth more than those found have this area, and most do. Noise is mostly specks.
bool holdMoreObjects(std::span<const ObjectStats> pieces, std::span<const ObjectStats> found,
                     double leastArea) {
  const auto objects = std::ranges::count_if(pieces, [&](const ObjectStats& piece) {
    return static_cast<double>(piece.area) >= std::max(leastArea, 9.0);
  });
  return 10 * objects > 11 * std::ssize(found) && 2 * objects > std::ssize(pieces);
}

}  // namespace

Cut withDimObjects(Backend& backend, const Image& gray, const Histogram& histogram, Cut cut) {
  const Cut further{lastClearLevel(histogram, cut), cut.foreground};
  if (further.level == cut.level) return cut;
  // The rims of bright objects stand clear too, but are no new objects.
  const std::vector<ObjectStats> found = piecesAt(backend, gray, cut);
  return holdMoreObjects(piecesAt(backend, gray, further), found, 2 * automaticLeastArea(found))
             ? further
             : cut;
}

std::optional<Cut> cutBehindSpecks(Backend& backend, const Image& gray, const Histogram& histogram,
                                   float level, std::optional<Foreground> side) {
  constexpr double kMostShare = 1e-3;
  Background rest(histogram);
  std::optional<Cut> specks;
  // A blur gives a speck a skirt, which may draw the next level too.
  for (int bin = binOf(histogram, level);;) {
    const TwoClasses classes = rest.classesAt(bin);
    if (!(std::abs(classes.brightShare() - 0.5) > 0.5 - kMostShare)) break;
    if (!specks) specks = {level, minorityOf(classes)};
    rest.drop(minorityOf(classes), bin);
    const Split split = rest.otsu();
    if (!split.exists()) return {};
    bin = static_cast<int>(split.level);
    level = histogram.binning.levelOf(split);
  }
  if (!specks || dividesNoise(backend, gray, {}, level, 0)) return {};
  const Cut behind{level, side ? *side : sideOfObjects(backend, gray, level)};
  const std::vector<ObjectStats> found = piecesAt(backend, gray, *specks);
  if (found.empty()) return {};
  const auto largest = static_cast<double>(std::ranges::max(found, {}, &ObjectStats::area).area);
  return holdMoreObjects(piecesAt(backend, gray, behind), found, 2 * largest)
             ? std::optional(behind)
             : std::nullopt;
}

}  // namespace limen

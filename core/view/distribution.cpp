#include "core/view/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace limen {
namespace {

/// The pixels of a value that cover a part of the source, or else those nearest to it.
Rect cellsUnder(Rect part, const Value& value) {
  const auto along = [&](int start, int length, int size) {
    const int first = std::clamp(start / value.cell, 0, size - 1);
    return std::pair(first,
                     std::clamp(ceilDiv(start + length, value.cell), first + 1, size) - first);
  };
  const auto [x, width] = along(part.x - value.origin.x, part.width, value.image.width);
  const auto [y, height] = along(part.y - value.origin.y, part.height, value.image.height);
  return {x, y, width, height};
}

}  // namespace

Distribution Distribution::of(const Value& value, Backend& backend, std::optional<Rect> part) {
  Image gray = backend.gray(value.plain(backend), {});
  if (gray.type > PixelType::F32) gray = backend.filters().toFloat(gray, false);
  Histogram histogram =
      backend.histogram(part ? gray.part(cellsUnder(*part, value)) : static_cast<ImageView>(gray));
  std::vector<std::uint64_t>& counts = histogram.counts;
  const auto* ridges = std::get_if<Magnitudes>(&value.detail);
  const double scale = ridges != nullptr ? 1 / ridges->sobel.scale() : 1;
  if (ridges != nullptr && histogram.binning.centreOf(-1) <= 0) counts[0] = 0;

  // 8-bit images always show their full range, and the others only what they use.
  int begin = 0;
  int end = static_cast<int>(counts.size());
  while (gray.type != PixelType::U8 && end > 1 && counts[end - 1] == 0) --end;
  while (gray.type == PixelType::U16 && begin + 1 < end && counts[begin] == 0) ++begin;

  Distribution result;
  const double first = histogram.binning.centreOf(begin) * scale;
  result.first = std::isfinite(first) ? first : 0;
  result.binWidth = histogram.binning.width() > 0 ? histogram.binning.width() * scale : 1;
  result.whole = gray.type != PixelType::F32;
  result.counts.assign(counts.begin() + begin, counts.begin() + end);

  const DenseBins<std::uint64_t> bins{counts.data(), begin, end};
  const Tally total = tallyOf(bins);
  const double unit =
      result.binWidth / static_cast<double>(std::max<std::uint64_t>(total.count, 1));
  Tally below;
  for (int bin = begin; bin < end; ++bin) {
    below = below + Tally{counts[bin], counts[bin] * bin};
    result.variance.push_back(splitAt(bin, below, total).score * unit * unit);
  }
  if (const Split split = bestSplit(bins, {}, total); split.exists())
    result.otsuLevel = histogram.binning.levelOf(split) * scale;
  return result;
}

std::pair<Distribution::Class, Distribution::Class> Distribution::classesAt(double level) const {
  Tally dark;
  Tally bright;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    Tally& side = valueOf(bin) <= level ? dark : bright;
    side = side + Tally{counts[bin], counts[bin] * bin};
  }
  const auto describe = [&](Tally side) {
    if (side.count == 0) return Class{};
    return Class{static_cast<double>(side.count) / static_cast<double>(dark.count + bright.count),
                 first + side.mean() * binWidth};
  };
  return {describe(dark), describe(bright)};
}

std::string Distribution::csv() const {
  std::string text = "value,count,between_class_variance\n";
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    if (whole || counts[bin] != 0)
      text += std::format("{:.9g},{},{:.9g}\n", valueOf(bin), counts[bin], variance[bin]);
  }
  return text;
}

}  // namespace limen

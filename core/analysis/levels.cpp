#include "core/analysis/levels.hpp"

#include <algorithm>
#include <cmath>

namespace limen {

DenseBins<std::uint64_t> binsOf(const Histogram& histogram) {
  return {histogram.counts.data(), 0, static_cast<int>(histogram.counts.size())};
}

double quantileOf(const Histogram& histogram, double share) {
  const double wanted =
      std::max(share * static_cast<double>(tallyOf(binsOf(histogram)).count), 1.0);
  std::uint64_t passed = 0;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    passed += histogram.counts[bin];
    if (static_cast<double>(passed) >= wanted)
      return histogram.binning.levelOf(static_cast<int>(bin));
  }
  return kNaN;
}

float leastOf(const Histogram& histogram) {
  const FiniteRange range = histogram.binning.range();
  if (histogram.binning.isReal()) return range.empty() ? 0 : range.low();
  return static_cast<float>(quantileOf(histogram, 0));
}

float greatestOf(const Histogram& histogram) {
  const auto greatest = static_cast<float>(quantileOf(histogram, 1));
  return std::isnan(greatest) ? 0 : greatest;
}

Image asWholeNumbers(Backend& backend, const Image& gray) {
  return gray.type == PixelType::F32 ? backend.filters().quantise(gray, kWideBins, {}).image : gray;
}

double meanOf(const Histogram& histogram) {
  return histogram.binning.centreOf(tallyOf(binsOf(histogram)).mean());
}

}  // namespace limen

#include "core/analysis/evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/analysis/levels.hpp"
#include "core/analysis/samples.hpp"
#include "core/analysis/two_classes.hpp"

namespace limen {
namespace {

/// Smaller images hold too little to judge by.
constexpr int kLeastSide = 32;
/// Along a row, lines of text show; but so does the noise that a sensor's rows share.
constexpr Point kAlongRows{6, 0};
constexpr Point kAslant{5, 5};

/// How much more often than by chance two pixels fall in the same class, from 0 to 1.
double coherence(const Samples& here, const Samples& there, double level) {
  double pairs[2][2]{};
  for (std::size_t i = 0; i < here.values.size(); ++i) {
    if (std::isfinite(here.values[i] + there.values[i]))
      ++pairs[here.values[i] > level ? 1 : 0][there.values[i] > level ? 1 : 0];
  }
  const auto& [dark, bright] = pairs;
  return std::abs(bright[1] / (bright[0] + bright[1]) - dark[1] / (dark[0] + dark[1]));
}

double shareOfLargestPiece(Backend& backend, const Image& mask) {
  double largest = 0;
  double total = 0;
  for (const ObjectStats& piece : backend.download(backend.label(mask, Connectivity::Eight))) {
    largest = std::max(largest, static_cast<double>(piece.area));
    total += static_cast<double>(piece.area);
  }
  return largest / std::max(total, 1.0);
}

/// The share of the frame that is above the level, less the share that is not.
double brightnessOfFrame(Backend& backend, const Image& gray, float level) {
  constexpr int kPlaces = 256;
  const double right = gray.width - 1;
  const double bottom = gray.height - 1;
  double balance = 0;
  for (const SampleGrid& sides :
       {SampleGrid{{kPlaces, 2}, {}, {right / kPlaces, 0}, {0, bottom}},
        SampleGrid{{2, kPlaces}, {}, {right, 0}, {0, bottom / kPlaces}}}) {
    for (const double value : backend.sample({gray}, sides))
      balance += static_cast<int>(value > level) - static_cast<int>(value <= level);
  }
  return balance / (4 * kPlaces);
}

/// From 0 to 1: how many of the samples that stand out from those around them do so on one side.
double oneSidedness(const Samples& samples, double leastHeight) {
  constexpr int kSide = 5;
  const auto [width, height] = samples.grid.size;
  double balance = 0;
  double count = 0;
  std::vector<double> around(std::size_t{kSide} * kSide);
  for (int at = 0; at < width * height; ++at) {
    for (int i = 0; i < kSide * kSide; ++i)
      around[i] = samples.values[replicate(at / width + i / kSide - kSide / 2, height) * width +
                                 replicate(at % width + i % kSide - kSide / 2, width)];
    const double rise = samples.values[at] - medianOf(around);
    if (!(std::abs(rise) > leastHeight)) continue;
    balance += rise > 0 ? 1 : -1;
    ++count;
  }
  return count > 0 ? std::abs(balance) / count : 1;
}

/// No image has normal noise this many deviations out.
constexpr double kFarOut = 8;

/// The deviation of the noise, as judged by one side of the median.
double noiseToward(const Histogram& histogram, double sign) {
  constexpr double kBeyondTwoDeviations = 0.0228;
  const double tail = quantileOf(histogram, 0.5 + sign * (0.5 - kBeyondTwoDeviations));
  return std::max(sign * (tail - quantileOf(histogram, 0.5)), histogram.binning.width()) / 2;
}

}  // namespace

bool isOnlyNoise(Backend& backend, const Image& gray, float otsuLevel) {
  const Samples samples = Samples::of(backend, gray, 64);
  if (coherence(samples, samples.again(backend, gray, {2, 2}), otsuLevel) > 0.4) return false;
  const Histogram histogram = backend.histogram(gray);
  const double base = quantileOf(histogram, 0.5);
  return std::max(greatestOf(histogram) - base, base - leastOf(histogram)) <=
         kFarOut * std::min(noiseToward(histogram, 1), noiseToward(histogram, -1));
}

bool dividesNoise(Backend& backend, const Image& source, GrayRule rule, float otsuLevel,
                  double leastContrast) {
  if (std::min(source.width, source.height) < kLeastSide) return false;
  const Samples samples = Samples::of(backend, source, 64, rule);
  const TwoClasses classes = TwoClasses::of(samples.values, otsuLevel);
  if (std::isnan(classes.gap())) return false;
  // The grain of paper runs smoothly from one class into the other, and faded ink does not.
  if (classes.gap() < leastContrast * classes.bright.mean() / (classes.areClearlyApart() ? 2 : 1))
    return true;
  // In noise, a pixel says nothing about one a little further off than a blur reaches.
  const auto isChance = [&](Point shift, double allowance) {
    return std::ranges::all_of(std::array{shift, Point{-shift.y, shift.x}}, [&](Point way) {
      return coherence(samples, samples.again(backend, source, way, rule), otsuLevel) <
             0.1 + allowance;
    });
  };
  // One step between the classes is only rounding, unless the image is a mask of 0 and 1.
  if (classes.gap() < 1.5 * samples.resolution)
    return classes.bright.mean() > 1 || isChance(kAlongRows, 0);
  // Rounding a smooth background leaves terraces, which are a little coherent.
  const double ofRounding = std::pow(samples.resolution / classes.deviation(), 2) / 12;
  if (!classes.areApartBy(3)) return isChance(kAslant, ofRounding);
  return !classes.areClearlyApart() && std::abs(classes.brightShare() - 0.5) < 0.3 &&
         isChance(kAlongRows, ofRounding);
}

std::optional<Cut> cutBeyondNoise(const Histogram& histogram, std::optional<Foreground> side,
                                  double leastContrast) {
  const double base = quantileOf(histogram, 0.5);
  std::optional<Cut> best;
  std::uint64_t most = 0;
  for (const Foreground each : {Foreground::Bright, Foreground::Dark}) {
    const double sign = each == Foreground::Bright ? 1 : -1;
    const double least = std::max(kFarOut * noiseToward(histogram, sign), 2 * leastContrast * base);
    Histogram outliers = histogram;
    std::uint64_t count = 0;
    for (std::size_t bin = 0; bin < outliers.counts.size(); ++bin) {
      if (sign * (histogram.binning.centreOf(static_cast<double>(bin)) - base) <= least)
        outliers.counts[bin] = 0;
      count += outliers.counts[bin];
    }
    if (count <= most || side.value_or(each) != each) continue;
    most = count;
    const double level = (base + quantileOf(outliers, 0.5)) / 2;
    best = {static_cast<float>(histogram.binning.isReal() ? level : std::floor(level)), each};
  }
  return best;
}

bool mayBeAFaintMask(const Histogram& histogram) {
  // Flattening may have added a step.
  return !histogram.binning.isReal() && greatestOf(histogram) <= 3 &&
         leastOf(histogram) < greatestOf(histogram);
}

bool lightIsUneven(Backend& backend, const Image& source, GrayRule rule, float level) {
  if (std::min(source.width, source.height) < kLeastSide) return false;
  const Samples samples = Samples::of(backend, source, SurfaceFit::kSide, rule);
  const SurfaceFit fit =
      backend.read(backend.filters().fitSurface(source, rule).get(), 1)[0].closer();
  Samples fitted = samples;
  const int columns = samples.grid.size.width;
  for (int i = 0; i < std::ssize(fitted.values); ++i)
    fitted.values[i] = fit.surface.at(samples.xOf(i % columns), samples.yOf(i / columns));
  const double gap = TwoClasses::of(samples.values, level).gap();
  const auto [darkest, brightest] = std::ranges::minmax(fitted.values);
  // Either the background crosses the level, or it varies as much as the classes differ.
  const bool matters = std::abs(TwoClasses::of(fitted.values, level).brightShare() - 0.5) < 0.38 ||
                       brightest - darkest > 0.8 * gap;
  // No surface follows most of an ordinary photo this closely, but for one with a sky; and that has
  // both bright and dark things in it.
  return fit.share > 0.5 && fit.noise < 0.15 * gap && matters &&
         oneSidedness(samples, gap / 4) > 2.0 / 3;
}

Foreground sideOfObjects(Backend& backend, const Image& gray, float level) {
  const auto unity = [&](Foreground side) {
    return shareOfLargestPiece(backend, backend.mask(gray, level, side));
  };
  const double forBrightBackground = unity(Foreground::Bright) - unity(Foreground::Dark) +
                                     brightnessOfFrame(backend, gray, level) / 2;
  return forBrightBackground > 0 ? Foreground::Dark : Foreground::Bright;
}

double gapAt(Backend& backend, const Image& gray, float level) {
  return TwoClasses::of(Samples::of(backend, gray, 64).values, level).gap();
}

double typicalRadius(Backend& backend, const Image& mask) {
  const auto areaOf = [&](const Image& image) {
    return static_cast<double>(image.pixels() - backend.histogram(image).counts[0]);
  };
  const double area = areaOf(mask);
  // A square window takes 4 / pi pixels off each unit of a round outline.
  const double perimeter =
      (area - areaOf(backend.filters().extreme(mask, 1, Extreme::Least))) * std::numbers::pi / 4;
  return perimeter > 0 ? 2 * area / perimeter : 0;
}

}  // namespace limen

#include "core/analysis/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace limen {
namespace {

/// The occupied range of a histogram, in groups of `step` bins, with running sums.
class Steps {
 public:
  /// Values that are all some way apart, such as 8-bit ones scaled to 16, leave no gaps here.
  Steps(const Histogram& histogram, int mostSteps) {
    const std::vector<std::uint64_t>& bins = histogram.counts;
    const auto occupied = [](std::uint64_t count) { return count != 0; };
    first_ = static_cast<int>(std::find_if(bins.begin(), bins.end(), occupied) - bins.begin());
    const auto end =
        static_cast<int>(bins.rend() - std::find_if(bins.rbegin(), bins.rend(), occupied));
    for (int bin = first_; bin < end && pitch_ != 1 && bins.size() == kWideBins; ++bin) {
      if (bins[bin] != 0) pitch_ = std::gcd(pitch_, bin - first_);
    }
    pitch_ = std::max(pitch_, 1);
    step_ = pitch_ * std::max(ceilDiv(ceilDiv(end - first_, pitch_), mostSteps), 1);
    counts.resize(std::max(ceilDiv(end - first_, step_), 0));
    for (int bin = first_; bin < end; bin += pitch_)
      counts[(bin - first_) / step_] += static_cast<double>(bins[bin]);
    countUpTo_ = runningSum([](double count, int /*step*/) { return count; });
    sumUpTo_ = runningSum([](double count, int step) { return count * step; });
  }

  std::vector<double> counts;

  int size() const { return static_cast<int>(counts.size()); }
  int lastBinOf(int step) const { return first_ + (step + 1) * step_ - pitch_; }
  double total() const { return countUpTo_.back(); }
  double mean() const { return sumUpTo_.back() / total(); }
  double darkCount(int level) const { return countUpTo_[level]; }
  double brightCount(int level) const { return total() - countUpTo_[level]; }
  double darkMean(int level) const { return sumUpTo_[level] / darkCount(level); }
  double brightMean(int level) const {
    return (sumUpTo_.back() - sumUpTo_[level]) / brightCount(level);
  }

  /// Of `term(count, step)` over the occupied steps.
  template <class Term>
  std::vector<double> runningSum(Term term) const {
    std::vector<double> sums(counts.size());
    double sum = 0;
    for (int step = 0; step < size(); ++step)
      sums[step] = sum += counts[step] > 0 ? term(counts[step], step) : 0;
    return sums;
  }

  /// The first level with the greatest score.
  template <class Score>
  int best(Score score) const {
    int chosen = 0;
    double greatest = -HUGE_VAL;
    for (int level = 0; level + 1 < size(); ++level) {
      const double own = counts[level] > 0 ? score(level) : greatest;
      if (own > greatest) std::tie(chosen, greatest) = std::pair(level, own);
    }
    return chosen;
  }

 private:
  int first_ = 0;
  int pitch_ = 0;
  int step_ = 1;
  std::vector<double> countUpTo_;
  std::vector<double> sumUpTo_;
};

/// Zack, Rogers and Latt (1977): furthest below the line from the peak to the longer tail's end.
int triangle(const Steps& steps) {
  const auto peak = static_cast<int>(std::max_element(steps.counts.begin(), steps.counts.end()) -
                                     steps.counts.begin());
  const bool upward = peak < steps.size() - 1 - peak;
  const int width = upward ? steps.size() - 1 - peak : peak;
  const auto levelAt = [&](int along) { return upward ? steps.size() - 1 - along : along; };
  const auto depthAt = [&](int along) {
    return steps.counts[peak] * along - width * steps.counts[levelAt(along)];
  };
  int furthest = 0;
  for (int along = 1; along < width; ++along)
    furthest = depthAt(along) > depthAt(furthest) ? along : furthest;
  return levelAt(furthest);
}

/// Yen, Chang and Chang (1995): the greatest total correlation of the two classes.
int yen(const Steps& steps) {
  const std::vector<double> darkSquares =
      steps.runningSum([](double count, int /*step*/) { return count * count; });
  // Summed from the top, since a difference would lose a thin tail to rounding.
  std::vector<double> brightSquares(steps.counts.size());
  for (int level = steps.size() - 2; level >= 0; --level)
    brightSquares[level] =
        brightSquares[level + 1] + steps.counts[level + 1] * steps.counts[level + 1];
  return steps.best([&](int level) {
    const double sizes = steps.darkCount(level) * steps.brightCount(level);
    return sizes * sizes / (darkSquares[level] * brightSquares[level]);
  });
}

/// Li and Tam (1998): from the mean, moves to the logarithmic mean of the class means until it
/// stays. Values count from the least one.
int li(const Steps& steps) {
  double level = steps.mean();
  for (double before = -1; std::abs(level - before) > 0.5;) {
    before = level;
    const double dark = steps.darkMean(static_cast<int>(level));
    const double bright = steps.brightMean(static_cast<int>(level));
    if (dark > 0) level = (bright - dark) / std::log(bright / dark);
  }
  return static_cast<int>(level);
}

/// Ridler and Calvard (1978): the lowest level that lies midway between its class means.
int isoData(const Steps& steps) {
  int level = 0;
  while (level + 2 < steps.size() &&
         (steps.darkMean(level) + steps.brightMean(level)) / 2 >= level + 1)
    ++level;
  return level;
}

/// Kapur, Sahoo and Wong (1985): the greatest sum of the two classes' entropies.
int maxEntropy(const Steps& steps) {
  const std::vector<double> sums =
      steps.runningSum([](double count, int /*step*/) { return count * std::log(count); });
  const auto entropy = [](double count, double sum) { return std::log(count) - sum / count; };
  return steps.best([&](int level) {
    return entropy(steps.darkCount(level), sums[level]) +
           entropy(steps.brightCount(level), sums.back() - sums[level]);
  });
}

/// Tsai (1985): the dark share of the two-valued image that has the same first three moments.
int moments(const Steps& steps) {
  const auto central = [&](int power) {
    return steps
               .runningSum([&](double count, int step) {
                 const double offset = step - steps.mean();
                 return count * offset * offset * (power == 3 ? offset : 1);
               })
               .back() /
           steps.total();
  };
  const double skew = central(3) / std::pow(central(2), 1.5);
  const double darkShare = (1 + skew / std::sqrt(4 + skew * skew)) / 2;
  int level = 0;
  while (level + 2 < steps.size() && steps.darkCount(level) <= darkShare * steps.total()) ++level;
  return level;
}

/// Huang and Wang (1995): the least fuzziness, where a value belongs to its class the less the
/// further it is from the mean.
int huang(const Steps& steps) {
  // A table at quarter steps spares two logarithms for every pair of level and value.
  constexpr int kFine = 4;
  std::vector<double> fuzziness(static_cast<std::size_t>(kFine) * steps.size() + 1);
  for (std::size_t i = 1; i < fuzziness.size(); ++i) {
    const double membership = 1 / (1 + static_cast<double>(i) / kFine / (steps.size() - 1));
    fuzziness[i] = -membership * std::log(membership) - (1 - membership) * std::log(1 - membership);
  }
  return steps.best([&](int level) {
    double total = 0;
    const auto addClass = [&](int first, int end, double mean) {
      const double place = mean * kFine;
      const auto lower = static_cast<int>(place);
      double atLower = 0;
      double atUpper = 0;
      for (int step = first; step < end; ++step) {
        atLower += steps.counts[step] * fuzziness[std::abs(step * kFine - lower)];
        atUpper += steps.counts[step] * fuzziness[std::abs(step * kFine - lower - 1)];
      }
      total += std::lerp(atLower, atUpper, place - lower);
    };
    addClass(0, level + 1, steps.darkMean(level));
    addClass(level + 1, steps.size(), steps.brightMean(level));
    return -total;
  });
}

DenseBins<std::uint64_t> binsOf(const Histogram& histogram) {
  return {histogram.counts.data(), 0, static_cast<int>(histogram.counts.size())};
}

}  // namespace

float levelBy(Method method, const Histogram& histogram) {
  if (method == Method::Otsu) return histogram.binning.levelOf(otsuSplit(binsOf(histogram)));
  // These follow the histogram's outline, of which a float image's sparse bins would be a comb.
  const bool needsOutline =
      method == Method::Triangle || method == Method::Yen || method == Method::MaxEntropy;
  const Steps steps(
      histogram,
      method == Method::Huang || (needsOutline && histogram.binning.isReal()) ? 256 : kWideBins);
  if (steps.size() < 2) return kNaN;
  const auto levelOf = [&](int step) {
    return histogram.binning.levelOf(steps.lastBinOf(std::min(step, steps.size() - 2)));
  };
  switch (method) {
    case Method::Triangle: return levelOf(triangle(steps));
    case Method::Yen: return levelOf(yen(steps));
    case Method::Li: return levelOf(li(steps));
    case Method::IsoData: return levelOf(isoData(steps));
    case Method::MaxEntropy: return levelOf(maxEntropy(steps));
    case Method::Moments: return levelOf(moments(steps));
    case Method::Huang: return levelOf(huang(steps));
    default: return histogram.binning.levelOf(static_cast<int>(tallyOf(binsOf(histogram)).mean()));
  }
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
  if (gray.type != PixelType::F32) return gray;
  const Histogram histogram = backend.histogram(gray);
  return backend.filters().quantise(gray, leastOf(histogram), greatestOf(histogram), kWideBins);
}

double meanOf(const Histogram& histogram) {
  return histogram.binning.centreOf(tallyOf(binsOf(histogram)).mean());
}

}  // namespace limen

#pragma once

#include "kernels/levels.hpp"
#include "kernels/loops/steps.hpp"

namespace limen::loops {

// The published ways to choose one level. Their sums are of whole numbers, so that they do not
// depend on how a team shares them out.

LIMEN_HD double real(std::uint64_t count) { return static_cast<double>(count); }

/// Zack, Rogers and Latt (1977): furthest below the line from the peak to the longer tail's end.
template <class Team>
LIMEN_HD int triangle(const Steps<Team>& steps) {
  const auto peak =
      firstGreatest(steps.team, steps.size(), [&](int step) { return steps.count(step); });
  const int last = steps.size() - 1;
  const bool upward = peak.index < last - peak.index;
  const int width = upward ? last - peak.index : peak.index;
  const auto levelAt = [&](int along) { return upward ? last - along : along; };
  const auto depthAt = [&](int along) {
    return real(peak.score) * along - width * real(steps.count(levelAt(along)));
  };
  return levelAt(firstGreatest(steps.team, width, depthAt).index);
}

/// Yen, Chang and Chang (1995): the greatest total correlation of the two classes.
template <class Team>
LIMEN_HD int yen(const Steps<Team>& steps) {
  const std::uint64_t squares = steps.sumTerms([](std::uint64_t count) { return count * count; });
  return steps.best([&](int level) {
    const double sizes = real(steps.dark(level).count) * real(steps.bright(level).count);
    const std::uint64_t darkSquares = steps.tables.termsUpTo[level];
    return sizes * sizes / (real(darkSquares) * real(squares - darkSquares));
  });
}

/// Li and Tam (1998): from the mean, moves to the logarithmic mean of the class means until it
/// stays. Values count from the least one. Only the leader gets the result, as others would slow
/// it.
template <class Team>
LIMEN_HD int li(const Steps<Team>& steps) {
  if (!steps.team.leads()) return 0;
  double level = steps.total().mean();
  for (double before = -1; std::abs(level - before) > 0.5;) {
    before = level;
    const double dark = steps.dark(static_cast<int>(level)).mean();
    const double bright = steps.bright(static_cast<int>(level)).mean();
    if (dark > 0) level = (bright - dark) / logarithm(bright / dark);
  }
  return static_cast<int>(level);
}

/// Ridler and Calvard (1978): the lowest level that lies midway between its class means.
template <class Team>
LIMEN_HD int isoData(const Steps<Team>& steps) {
  return steps.firstWhere([&](int level) {
    return (steps.dark(level).mean() + steps.bright(level).mean()) / 2 < level + 1;
  });
}

/// Kapur, Sahoo and Wong (1985): the greatest sum of the two classes' entropies.
template <class Team>
LIMEN_HD int maxEntropy(const Steps<Team>& steps) {
  constexpr double kUnit = 0x1p26;
  const std::uint64_t terms = steps.sumTerms([](std::uint64_t count) {
    return static_cast<std::uint64_t>(real(count) * logarithm(real(count)) * kUnit);
  });
  const auto entropy = [](Tally pixels, std::uint64_t sum) {
    return logarithm(real(pixels.count)) - real(sum) / kUnit / real(pixels.count);
  };
  return steps.best([&](int level) {
    const std::uint64_t darkTerms = steps.tables.termsUpTo[level];
    return entropy(steps.dark(level), darkTerms) + entropy(steps.bright(level), terms - darkTerms);
  });
}

struct PowerSums {
  __int128_t squares = 0;
  __int128_t cubes = 0;

  LIMEN_HD PowerSums operator+(const PowerSums& other) const {
    return {squares + other.squares, cubes + other.cubes};
  }
};

/// Tsai (1985): the dark share of the two-valued image that has the same first three moments.
template <class Team>
LIMEN_HD int moments(const Steps<Team>& steps) {
  const auto centre = static_cast<std::int64_t>(std::floor(steps.total().mean() + 0.5));
  const PowerSums sums = steps.team.reduce(steps.size(), [&](int step) {
    const std::int64_t square = (step - centre) * (step - centre);
    const __int128_t squares = __int128_t{square} * steps.count(step);
    return PowerSums{squares, squares * (step - centre)};
  });
  const double pixels = real(steps.total().count);
  const double shift = steps.total().mean() - static_cast<double>(centre);
  const double variance = static_cast<double>(sums.squares) / pixels - shift * shift;
  const double third =
      static_cast<double>(sums.cubes) / pixels - shift * (3 * variance + shift * shift);
  const double skew = third / (variance * std::sqrt(variance));
  const double darkShare = (1 + skew / std::sqrt(4 + skew * skew)) / 2;
  return steps.firstWhere(
      [&](int level) { return real(steps.dark(level).count) > darkShare * pixels; });
}

/// Huang and Wang (1995): the least fuzziness, where a value belongs to its class the less the
/// further it is from the mean.
template <class Team>
LIMEN_HD int huang(const Steps<Team>& steps) {
  // A table at quarter steps spares two logarithms for every pair of level and value.
  constexpr int kFine = StepTables::kFine;
  std::uint32_t* fuzziness = steps.tables.fuzziness;
  steps.team.forEach(kFine * (steps.size() - 1) + 2, [&](int i) {
    const double inside = 1 / (1 + static_cast<double>(i) / kFine / (steps.size() - 1));
    const double entropy =
        i == 0 ? 0 : -inside * logarithm(inside) - (1 - inside) * logarithm(1 - inside);
    fuzziness[i] = static_cast<std::uint32_t>(entropy * 0x1p31);
  });
  steps.everyone.forEachInGroups(steps.size() - 1, [&](auto& helpers, int level) {
    // Each class's mean as a place in the table, with 32 bits of fraction.
    const auto dark = static_cast<std::int64_t>(steps.dark(level).mean() * kFine * 0x1p32);
    const auto bright = static_cast<std::int64_t>(steps.bright(level).mean() * kFine * 0x1p32);
    const std::uint64_t total = helpers.reduce(steps.size(), [&](int step) {
      const std::int64_t place =
          std::abs((std::int64_t{step} * kFine << 32) - (step <= level ? dark : bright));
      const std::uint32_t* two = fuzziness + (place >> 32);
      const std::uint64_t share = static_cast<std::uint32_t>(place);
      return steps.count(step) * (two[0] + ((two[1] - two[0]) * share >> 32));
    });
    if (helpers.leads()) steps.tables.termsUpTo[level] = total;
  });
  return steps.best([&](int level) { return -real(steps.tables.termsUpTo[level]); });
}

/// By any method but Otsu's, for which each back end has an exact search.
struct ChooseLevel {
  Method method;
  PixelType type;
  const LevelCounts* counts;
  StepTables* tables;
  float* level;
  float* report;

  std::int64_t work() const {
    constexpr int kHelpersPerLevel = 32;
    return std::max(binCountOf(type),
                    method == Method::Huang ? StepTables::kGroups * kHelpersPerLevel : 0);
  }

  template <class Team>
  LIMEN_HD void operator()(Team& team) const {
    // These follow the histogram's outline, of which a float image's sparse bins would be a comb.
    const bool needsOutline =
        method == Method::Triangle || method == Method::Yen || method == Method::MaxEntropy;
    const Steps<Team> steps(team, counts->counts, binCountOf(type),
                            method == Method::Huang || (needsOutline && type == PixelType::F32),
                            *tables);
    const int bin = steps.size() == 0 ? -1
                    : method == Method::Mean
                        ? steps.meanBin()
                        : steps.lastBinOf(std::min(stepOf(steps), steps.size() - 2));
    if (team.leads()) *level = *report = bin < 0 ? kNaN : Binning(type, counts->range).levelOf(bin);
  }

 private:
  template <class Team>
  LIMEN_HD int stepOf(const Steps<Team>& steps) const {
    switch (method) {
      case Method::Triangle: return triangle(steps);
      case Method::Yen: return yen(steps);
      case Method::Li: return li(steps);
      case Method::IsoData: return isoData(steps);
      case Method::MaxEntropy: return maxEntropy(steps);
      case Method::Moments: return moments(steps);
      default: return huang(steps);
    }
  }
};

}  // namespace limen::loops

#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/levels.hpp"
#include "kernels/loops/team.hpp"

namespace limen::loops {

/// The value of the pixels above each level.
template <class T>
struct Classes {
  T levels[kMaxClasses - 1];
  std::uint8_t values[kMaxClasses - 1];
};

template <class T, int MostLevels>
struct Classify : Classes<T> {
  LIMEN_HD std::uint8_t operator()(T value) const {
    std::uint8_t result = 0;
    LIMEN_FLAT
    for (int i = 0; i < MostLevels; ++i)
      result = value > this->levels[i] ? this->values[i] : result;
    return result;
  }
};

template <class T, int MostLevels>
struct ChosenClasses {
  const Classes<T>* chosen;
  LIMEN_HD Classify<T, MostLevels> loaded() const { return {*chosen}; }
};

/// Places are between the occupied bins, so a class runs from a start to an end.
struct PartitionTables {
  static constexpr int kPlaces = kWideBins + 1;

  struct Sums {
    double count;
    double sum;
  };

  int binBefore[kPlaces];
  Sums before[kPlaces];
  /// With one class more each: the best score up to a place, and where its last class starts.
  double scores[kMaxClasses - 1][kPlaces];
  int starts[kMaxClasses - 1][kPlaces];
};

struct OccupiedTally {
  Tally pixels;
  int bins = 0;

  LIMEN_HD OccupiedTally operator+(const OccupiedTally& other) const {
    return {pixels + other.pixels, bins + other.bins};
  }
};

/// Multi-level Otsu by dynamic programming.
class Partition {
 public:
  template <class Team>
  LIMEN_HD Partition(Team& team, const std::uint64_t* counts, int bins, PartitionTables& tables)
      : tables_(tables) {
    const OccupiedTally all = team.accumulate(
        bins,
        [&](int bin) {
          return OccupiedTally{{counts[bin], counts[bin] * bin}, counts[bin] != 0 ? 1 : 0};
        },
        [&](int bin, OccupiedTally upTo) {
          if (counts[bin] == 0) return;
          tables.binBefore[upTo.bins] = bin;
          tables.before[upTo.bins] = {static_cast<double>(upTo.pixels.count),
                                      static_cast<double>(upTo.pixels.sum)};
        });
    size_ = all.bins;
    // Sums about the mean stay small, which keeps near ties apart.
    const double mean = std::round(all.pixels.mean());
    team.forEach(size_, [&](int bin) {
      PartitionTables::Sums& sums = tables.before[bin + 1];
      sums.sum -= mean * sums.count;
      tables.scores[0][bin + 1] = sums.sum * sums.sum / sums.count;
    });
  }

  /// Sets the last bin of each class but the brightest, and returns how many of those there are.
  template <class Team>
  LIMEN_HD int cut(Team& team, int classes, int* lastBins) const {
    const int cuts = std::max(std::min(classes, size_) - 1, 0);
    if (cuts == 0) return 0;
    for (int earlier = 1; earlier < cuts; ++earlier) addClass(team, earlier);
    int end = bestStart(team, cuts, {size_, cuts, size_ - 1}).index;
    for (int earlier = cuts - 1; earlier >= 0; --earlier) {
      lastBins[earlier] = tables_.binBefore[end];
      if (earlier > 0) end = tables_.starts[earlier][end];
    }
    return cuts;
  }

 private:
  /// For where the class before `end` starts.
  struct Search {
    int end, first, last;
    LIMEN_HD int length() const { return std::max(last - first, 0) + 1; }
  };

  template <class Team>
  LIMEN_HD Best bestStart(Team& team, int earlier, Search search) const {
    const PartitionTables::Sums upToEnd = tables_.before[search.end];
    const PartitionTables::Sums* before = tables_.before + search.first;
    const double* scores = tables_.scores[earlier - 1] + search.first;
    const Best best = firstGreatest(team, search.length(), [&](int i) {
      const double sum = upToEnd.sum - before[i].sum;
      return scores[i] + sum * sum / (upToEnd.count - before[i].count);
    });
    return {best.score, search.first + best.index};
  }

  /// Where the last class best starts never moves back as its end moves on. So a few ends, far
  /// apart, narrow the search for those between them, and it takes n log n steps, not n squared.
  template <class Team>
  LIMEN_HD void addClass(Team& team, int earlier) const {
    constexpr int kRatio = 4;
    const int ends = size_ - earlier;
    const int* starts = tables_.starts[earlier] + earlier;
    int gap = 1;
    while (gap * kRatio <= ends) gap *= kRatio;
    for (; gap > 0; gap /= kRatio) {
      const auto searchOf = [&](int i) {
        const int below = i / (kRatio - 1) * kRatio * gap;
        const int own = below + (i % (kRatio - 1) + 1) * gap;
        const int above = below + kRatio * gap;
        return Search{earlier + own, below > 0 ? starts[below] : earlier,
                      std::min(above <= ends ? starts[above] : size_, earlier + own - 1)};
      };
      team.forEachInGroups(
          ends / gap - ends / gap / kRatio, [&](int i) { return searchOf(i).length(); },
          [&](auto& helpers, int i) {
            const Search search = searchOf(i);
            const Best best = bestStart(helpers, earlier, search);
            if (!helpers.leads()) return;
            tables_.scores[earlier][search.end] = best.score;
            tables_.starts[earlier][search.end] = best.index;
          });
    }
  }

  PartitionTables& tables_;
  int size_;
};

template <class T>
struct ChooseClasses {
  int classes;
  const LevelCounts* counts;
  PartitionTables* tables;
  Classes<T>* rule;
  float* report;

  static std::int64_t work() { return binCountOf(kPixelTypeOf<T>); }

  template <class Team>
  LIMEN_HD void operator()(Team& team) const {
    int lastBins[kMaxClasses - 1];
    const int cuts = Partition(team, counts->counts, binCountOf(kPixelTypeOf<T>), *tables)
                         .cut(team, classes, lastBins);
    if (!team.leads()) return;
    const Binning binning(kPixelTypeOf<T>, counts->range);
    T level = 0;
    for (int i = 0; i < kMaxClasses - 1; ++i) {
      if (i < cuts) level = static_cast<T>(binning.levelOf(lastBins[i]));
      report[i] = i < cuts ? static_cast<float>(level) : kNaN;
      rule->levels[i] = level;
      rule->values[i] =
          static_cast<std::uint8_t>(cuts == 0 ? 0 : 255 * std::min(i + 1, cuts) / cuts);
    }
  }
};

}  // namespace limen::loops

#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/levels.hpp"
#include "kernels/loops/running_sums.hpp"

namespace limen::loops {

constexpr int kMaxCuts = kMaxClasses - 1;

/// The best classes between a candidate and one end of the histogram.
struct Reach {
  Sums pixels;
  double hoped;  ///< Their score, and the allowances of their cuts.
  double certain;
};

/// A place where one of the cuts may lie.
struct Candidate {
  Reach reach[2];
  /// The most that the score can lose when a cut in the cell on either side moves here.
  float allowance;
  int from[2];  ///< For each reach, the candidate at its next cut.
  int place;
};

/// Multi-level Otsu: the cuts whose classes have the greatest total of sum² / count.
///
/// It lays a grid over the bins, finds the best score through each place by dynamic programming,
/// and goes on with a finer grid where that, with its allowances, reaches a score known to exist.
/// So the result is that of trying all cuts.
class Partition {
 public:
  /// Candidates for one cut: more would take longer than another grid.
  static constexpr int kFew = 48;
  static constexpr int kNear = 384;

  /// For the few candidates that are usual.
  struct Scratch {
    Candidate candidates[kNear];
    int kept[kNear];
    int keptBefore[kMaxCuts + 1];
  };

  /// For any number of them.
  struct Tables {
    Candidate* candidates;
    int* kept;

    static int sizeFor(int bins) { return kMaxCuts * (bins + kFew); }
  };

  LIMEN_HD Partition(const RunningSums& sums, int classes, Scratch& scratch, Tables tables)
      : sums_(sums),
        scratch_(scratch),
        tables_(tables),
        cuts_(std::max(std::min(classes, sums.all().bins) - 1, 0)),
        centre_(std::floor(Sums::of(sums.all().pixels).meanOr(0))),
        all_(centred(Sums::of(sums.all().pixels))) {}

  /// Returns how many cuts there are.
  template <class Team>
  LIMEN_HD int search(Team& team) {
    if (cuts_ == 0) return 0;
    keepAll(team);
    while (cell_ > 1) {
      shift_ = 1;
      while (cell_ >> shift_ > 1 && (shift_ < 2 || 2 * count() <= kFew * cuts_)) ++shift_;
      cell_ >>= shift_;
      count() <= kNear ? searchGrid<true>(team) : searchGrid<false>(team);
    }
    return cuts_;
  }

  LIMEN_HD int lastBinBefore(int cut) const {
    int index = best_.index;
    for (int later = cuts_ - 1; later > cut; --later)
      index = list(kUpward, later)[index].from[kUpward];
    return list(kUpward, cut)[index].place - 1;
  }

 private:
  static constexpr int kUpward = 0;
  static constexpr int kDownward = 1;

  /// The candidates for one cut, in the order in which a pass meets them.
  struct List {
    Candidate* all;
    int first;
    int sign;
    int size;

    LIMEN_HD Candidate& operator[](int i) const { return all[first + i * sign]; }
  };

  LIMEN_HD int firstOf(int cut) const { return scratch_.keptBefore[cut] << shift_; }
  LIMEN_HD int count() const { return keptCount_ << shift_; }

  LIMEN_HD List list(int way, int step) const {
    const int cut = way == kUpward ? step : cuts_ - 1 - step;
    const int first = firstOf(cut);
    const int size = firstOf(cut + 1) - first;
    return way == kUpward ? List{candidates_, first, 1, size}
                          : List{candidates_, first + size - 1, -1, size};
  }

  /// Sums about the mean stay small, which keeps near ties apart.
  LIMEN_HD Sums centred(Sums sums) const { return {sums.count, sums.sum - centre_ * sums.count}; }

  /// Two cuts may lie in one cell, and so meet on a coarse grid.
  LIMEN_HD double scoreOf(Sums pixels) const {
    const double score = overWhole(pixels.sum * pixels.sum, pixels.count);
    const double ofNone = cell_ > 1 ? 0 : -HUGE_VAL;
    // A GPU compares whole numbers sooner than doubles.
    const auto sign = static_cast<int>(bitCast<std::int64_t>(pixels.count) >> 32);
    return sign > 0 ? score : sign == 0 ? ofNone : -HUGE_VAL;
  }

  template <class Team>
  LIMEN_HD void keepAll(Team& team) {
    constexpr int kCells = 4;
    cell_ = sums_.bins() / kCells;
    kept_ = scratch_.kept;
    team.forEach(kMaxCuts * (kCells + 1), [&](int i) {
      kept_[i] = i % (kCells + 1) * cell_;
      if (i <= kMaxCuts) scratch_.keptBefore[i] = i * (kCells + 1);
    });
    keptCount_ = cuts_ * (kCells + 1);
  }

  /// It is compiled apart for the few, as a GPU is quicker when it knows where they are.
  template <bool AreFew, class Team>
  LIMEN_HD void searchGrid(Team& team) {
    candidates_ = AreFew ? scratch_.candidates : tables_.candidates;
    refine(team);
    for (int step = 1; step < cuts_; ++step) extend<AreFew>(team, step);
    const List last = list(kUpward, cuts_ - 1);
    const auto group = team.nearest();
    best_ = firstGreatest<2>(group, last.size, [&](int i) {
      return last[i].reach[kUpward].certain + last[i].reach[kDownward].certain;
    });
    if (cell_ == 1) return;
    kept_ = AreFew ? scratch_.kept : tables_.kept;
    keepHopeful(team, best_.score);
  }

  /// Divides the cell below each kept place.
  template <class Team>
  LIMEN_HD void refine(Team& team) const {
    const auto placeOf = [&](int i) {
      return kept_[i >> shift_] - (~i & ((1 << shift_) - 1)) * cell_;
    };
    team.forEach(count(), [&](int i) {
      int cut = 0;
      LIMEN_FLAT
      for (int later = 1; later < kMaxCuts; ++later) cut += i >= firstOf(later) ? 1 : 0;
      const int place = placeOf(i);
      const Sums least = sums_.below(cut > 0 ? placeOf(firstOf(cut - 1)) : 0);
      const Sums most = sums_.below(cut + 1 < cuts_ ? placeOf(firstOf(cut + 2) - 1) : kWideBins);
      const Sums below = centred(sums_.below(place));
      const auto allowance = static_cast<float>(
          std::max(lossIn(place - cell_, least, most), lossIn(place, least, most)));
      const auto oneClass = [&](Sums pixels) {
        const double score = scoreOf(pixels);
        return Reach{pixels, score + allowance, score};
      };
      candidates_[i] = {{oneClass(below), oneClass(all_ - below)}, allowance, {}, place};
    });
  }

  /// The most that a cut in this cell loses by moving to its better end. Each pixel that changes
  /// class loses twice the gap between the class means, times its distance from their middle. The
  /// worst is to have that middle at the cell's mean. The cut's neighbours lie between `least` and
  /// `most`, which bounds the gap.
  LIMEN_HD double lossIn(int start, Sums least, Sums most) const {
    const int end = start + cell_;
    const Sums before = sums_.below(start);
    const Sums after = sums_.below(end);
    const double mean = (after - before).meanOr(start);
    const Sums darker = sums_.below(static_cast<int>(mean) + 1) - before;
    const double lowMean = (before - least).meanOr(start);
    const double highMean = (most - after).meanOr(end);
    const double gap = std::min(highMean - lowMean, 2 * std::min(end - lowMean, highMean - start));
    constexpr double kRoomForRounding = 1.001;
    return kRoomForRounding * 2 * gap * (mean * darker.count - darker.sum);
  }

  /// Adds a class in both directions. The best earlier cut never moves back as a cut moves on, so a
  /// few candidates, far apart, narrow the search for those between: n log n steps, not n squared.
  template <bool AreFew, class Team>
  LIMEN_HD void extend(Team& team, int step) const {
    constexpr int kBits = 3;
    const int rows = std::max(list(kUpward, step).size, list(kDownward, step).size);
    int widest = 0;
    while (!AreFew && rows >> widest > 2 * kFew) widest += kBits;
    for (int gap = widest; gap >= 0; gap -= kBits) {
      team.forEachInGroups(2 * (((rows - 1) >> gap) + 1), [&](auto& helpers, int task) {
        const int way = task & 1;
        const List own = list(way, step);
        const List earlier = list(way, step - 1);
        int row = task >> 1 << gap;
        bool isDue = row < own.size;
        row = isDue ? row : 0;
        int first = 0;
        int last = earlier.size - 1;
        if (gap < widest) {
          const int wider = 1 << (gap + kBits);
          const int before = row & -wider;
          isDue = row != before;
          first = own[before].from[way];
          if (before + wider < own.size) last = std::max(own[before + wider].from[way], first);
        }
        Reach& reach = own[row].reach[way];
        const Best best = firstGreatest<4>(helpers, isDue ? last - first + 1 : 0,
                                           [&, pixels = reach.pixels](int i) {
                                             const Reach& via = earlier[first + i].reach[way];
                                             return via.hoped + scoreOf(pixels - via.pixels);
                                           });
        if (!isDue || !helpers.leads()) return;
        const Reach& via = earlier[first + best.index].reach[way];
        const double allowed = best.score < 0 ? 0 : via.hoped - via.certain;
        reach.hoped = best.score + own[row].allowance;
        reach.certain = best.score - allowed;
        own[row].from[way] = first + best.index;
      });
    }
  }

  /// Keeps both ends of each cell that may hold its cut.
  template <class Team>
  LIMEN_HD void keepHopeful(Team& team, double certain) {
    const int all = count();
    const double enough = certain * (1 - 1e-12);
    const auto isKept = [&](int i) {
      const Candidate& own = candidates_[i];
      const auto mayShareWith = [&](const Candidate& other) {
        const auto hopeOf = [](const Candidate& at) {
          return at.reach[kUpward].hoped + at.reach[kDownward].hoped - at.allowance;
        };
        const bool isHopeful = std::max(hopeOf(own), hopeOf(other)) >= enough;
        const bool hasPixels = own.reach[kUpward].pixels.count != other.reach[kUpward].pixels.count;
        const bool isNext = std::abs(own.place - other.place) == cell_;
        return isNext && hasPixels && isHopeful;
      };
      const bool below = mayShareWith(candidates_[std::max(i - 1, 0)]);
      const bool above = mayShareWith(candidates_[std::min(i + 1, all - 1)]);
      return below || above;
    };
    int ends[kMaxCuts];
    LIMEN_FLAT
    for (int cut = 0; cut < kMaxCuts; ++cut) ends[cut] = std::min(firstOf(cut + 1), all);
    keptCount_ = team.accumulate(
        all, [&](int i) { return isKept(i) ? 1 : 0; },
        [&](int i, int upTo) {
          if (isKept(i)) kept_[upTo - 1] = candidates_[i].place;
          LIMEN_FLAT
          for (int cut = 0; cut < kMaxCuts; ++cut) {
            if (i + 1 == ends[cut]) scratch_.keptBefore[cut + 1] = upTo;
          }
        });
  }

  RunningSums sums_;
  Scratch& scratch_;
  Tables tables_;
  int cuts_;
  double centre_;
  Sums all_;
  /// The grid's step in bins. Each kept place has given 2^`shift_` candidates.
  int cell_ = 0;
  int shift_ = 0;
  int* kept_ = nullptr;
  int keptCount_ = 0;
  Best best_;
  Candidate* candidates_ = nullptr;
};

}  // namespace limen::loops

#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/loops/class_means.hpp"

namespace limen::loops {

/// A place where one of the cuts may lie.
struct Candidate {
  Sums below;
  /// Each way, the best classes between here and that end of the histogram: their score with the
  /// allowances of their cuts, those allowances alone, and the candidate at their next cut.
  double hoped[2];
  double allowed[2];
  int from[2];
  /// The most that the score can lose when a cut in the cell on either side moves here.
  double allowance;
  int place;
};

/// Multi-level Otsu: the cuts whose classes have the greatest total of sum² / count.
///
/// It starts with the bins that ClassMeans leaves, which are usually so few that it tries them all.
/// Otherwise it lays a grid over them, finds the best score through each place by dynamic
/// programming, and divides the cells where that, with its allowances, reaches a score known to
/// exist. So the result is that of trying all cuts.
class Partition {
 public:
  /// As many as the shared memory of any GPU holds.
  static constexpr int kFew = 468;
  /// Eight bins take nine candidates, and the ends of a cut's bins may take three times that.
  static constexpr int kBinsForOneGrid = (kFew / 9 - 3 * kMaxCuts) * 8;

  /// For the few candidates that are usual.
  struct Scratch {
    Candidate candidates[kFew];
    int kept[kFew];
    int keptBefore[kMaxCuts + 1];
  };

  /// For any number. Each holds what is for the first cut, rising, and then what is for the next.
  struct Tables {
    Candidate* candidates;
    int* kept;  ///< Where each cell starts that may hold its cut.

    static int sizeFor(int bins) { return kMaxCuts * bins / kFewestParts * (kFewestParts + 1); }
  };

  LIMEN_HD Partition(const RunningSums& sums, int cuts, Scratch& scratch, Tables tables)
      : sums_(sums),
        scratch_(scratch),
        tables_(tables),
        cuts_(cuts),
        centre_(std::floor(Sums::of(sums.all().pixels).meanOr(0))),
        all_(centred(Sums::of(sums.all().pixels))) {}

  template <class Team>
  LIMEN_HD void search(Team& team, const ClassMeans& means) {
    keepBetween(team, means);
    while (cell_ > 1) {
      divideCells();
      count() <= kFew ? searchGrid<true>(team) : searchGrid<false>(team);
    }
  }

  LIMEN_HD int lastBinBefore(int cut) const {
    int at = best_.index;
    LIMEN_ROLLED
    for (int steps = std::abs(cut - middle()); steps > 0; --steps)
      at = candidates_[at].from[cut < middle() ? kUpward : kDownward];
    return candidates_[at].place - 1;
  }

 private:
  static constexpr int kFewestParts = 4;
  static constexpr int kGapBits = 4;
  static constexpr float kRoomForRounding = 1.001F;

  /// A GPU compares whole numbers sooner than doubles. Those from zero up keep their order.
  LIMEN_HD static std::int64_t keyOf(double value) { return bitCast<std::int64_t>(value); }

  LIMEN_HD int parts() const { return 1 << partBits_; }
  /// A kept cell has a candidate at each end of each of its parts.
  LIMEN_HD int firstOf(int cut) const { return scratch_.keptBefore[cut] * (parts() + 1); }
  LIMEN_HD int lastOf(int cut) const { return firstOf(cut + 1) - 1; }
  LIMEN_HD int spanOf(int cut) const { return lastOf(cut) - firstOf(cut); }
  LIMEN_HD int count() const { return keptCount_ * (parts() + 1); }
  /// The cut where the two ways meet.
  LIMEN_HD int middle() const { return cuts_ / 2; }

  /// Sums about the mean stay small, which keeps near ties apart.
  LIMEN_HD Sums centred(Sums sums) const { return {sums.count, sums.sum - centre_ * sums.count}; }

  /// `sign` is -1 if the pixels are counted backwards. A class may be empty only on a coarse grid,
  /// where two cuts in one cell meet.
  LIMEN_HD double withClass(double score, Sums pixels, int sign = 1) const {
    const double total = score + std::abs(overWhole(pixels.sum * pixels.sum, pixels.count));
    const int side = sign * static_cast<int>(keyOf(pixels.count) >> 32);
    return side < (cell_ > 1 ? 0 : 1) ? -HUGE_VAL : side > 0 ? total : score;
  }

  template <class Team>
  LIMEN_HD void keepBetween(Team& team, const ClassMeans& means) {
    // From 32 to 64 cells, or fewer of eight bins.
    const int shift = std::max(highestBit(means.binsForCuts()) - 5, 3);
    cell_ = 1 << shift;
    kept_ = scratch_.kept;
    // A cut among empty bins belongs just after the last occupied one, however far back. One
    // more cell in front goes there.
    const auto firstCellOf = [&](int cut) {
      return std::max((means.rangeOf(cut).first >> shift) - 1, 0);
    };
    int before[kMaxCuts + 1]{};
    LIMEN_FLAT
    for (int cut = 0; cut < kMaxCuts; ++cut) {
      const int cells = cut < cuts_ ? (means.rangeOf(cut).last >> shift) + 1 - firstCellOf(cut) : 0;
      before[cut + 1] = before[cut] + cells;
    }
    keptCount_ = before[kMaxCuts];
    team.forEach(keptCount_, [&](int kept) {
      int cut = 0;
      int earlier = kept;
      LIMEN_FLAT
      for (int later = 0; later <= kMaxCuts; ++later) {
        if (kept == 0) scratch_.keptBefore[later] = before[later];
        if (kept < before[later]) continue;
        cut = later;
        earlier = kept - before[later];
      }
      const int start = (firstCellOf(cut) + earlier) << shift;
      kept_[kept] = earlier > 0 ? start : sums_.lastOccupiedUpTo(start + cell_ - 1) & -cell_;
    });
  }

  LIMEN_HD void divideCells() {
    // More for each cut would take longer than another grid. The last grid is quicker.
    constexpr int kMostCells = 72;
    int shift = highestBit(kFewestParts);
    while (keptCount_ << (shift + 1) <= kMostCells * cuts_) ++shift;
    if (cell_ >> shift < kFewestParts || keptCount_ * (cell_ + 1) <= kFew)
      shift = highestBit(cell_);
    partBits_ = shift;
    cell_ >>= shift;
  }

  /// It is compiled apart for the few, as a GPU is quicker when it knows where they are.
  template <bool AreFew, class Team>
  LIMEN_HD void searchGrid(Team& team) {
    candidates_ = AreFew ? scratch_.candidates : tables_.candidates;
    layGrid(team);
    // The last grid needs no scores but those through the middle cut.
    const int upward = cell_ > 1 ? cuts_ - 1 : middle();
    const int downward = cell_ > 1 ? cuts_ - 1 : cuts_ - 1 - middle();
    for (int step = 1; step <= upward; ++step) extend<AreFew>(team, step, step <= downward ? 2 : 1);
    const auto group = team.nearest();
    best_ = bestOf<3>(group, firstOf(middle()), lastOf(middle()), [](const Candidate& at) {
      return (at.hoped[kUpward] + at.hoped[kDownward]) -
             kRoomForRounding * (at.allowed[kUpward] + at.allowed[kDownward]);
    });
    if (cell_ == 1) return;
    kept_ = AreFew ? scratch_.kept : tables_.kept;
    keepHopeful(team);
  }

  template <int AtOnce, class Team, class ScoreOf>
  LIMEN_HD Best<std::int64_t> bestOf(Team& team, int first, int last, ScoreOf scoreOf) const {
    const auto best = firstGreatest<AtOnce>(
        team, last - first + 1, [&](int i) { return keyOf(scoreOf(candidates_[first + i])); });
    return {best.score, first + best.index};
  }

  /// Gives each candidate the one class that reaches to either end.
  template <class Team>
  LIMEN_HD void layGrid(Team& team) const {
    team.forEach(count(), [&](int i) {
      const auto kept = static_cast<int>(static_cast<unsigned>(i) / (parts() + 1));
      const int part = i - kept * (parts() + 1);
      const int place = kept_[kept] + part * cell_;
      const Sums here = sums_.below(place);
      const Sums below = centred(here);
      const double allowance = cell_ > 1 ? allowanceAt(kept, part, place, here) : 0;
      candidates_[i] = {below,
                        {withClass(allowance, below), withClass(allowance, all_ - below)},
                        {allowance, allowance},
                        {},
                        allowance,
                        place};
    });
  }

  /// The most that a cut loses by moving to the better end of its cell. Each pixel that changes
  /// class loses twice the gap between the class means, times its distance from their middle. The
  /// worst is to have that middle at the cell's mean. The neighbouring cuts' cells bound the gap.
  LIMEN_HD double allowanceAt(int kept, int part, int place, Sums here) const {
    const int* keptBefore = scratch_.keptBefore;
    int cut = 0;
    LIMEN_FLAT
    for (int later = 1; later < kMaxCuts; ++later) cut += kept >= keptBefore[later] ? 1 : 0;
    const Sums least = sums_.below(cut > 0 ? kept_[keptBefore[cut - 1]] : 0);
    const Sums most = sums_.below(cut + 1 < cuts_ ? kept_[keptBefore[cut + 2] - 1] + parts() * cell_
                                                  : sums_.bins());
    const int start = part > 0 ? place - cell_ : place;
    const int end = part < parts() ? place + cell_ : place;
    const Sums before = sums_.below(start);
    const Sums after = sums_.below(end);
    const auto distanceIn = [&](Sums from, Sums to) {
      const double mean = (to - from).meanOr(0);
      const Sums darker = sums_.below(static_cast<int>(mean) + 1) - from;
      return to.count > from.count ? static_cast<float>(mean * darker.count - darker.sum) : 0;
    };
    const auto lowMean = static_cast<float>((before - least).meanOr(start) - start);
    const auto highMean = static_cast<float>((most - after).meanOr(end) - start);
    const float gap = std::min(highMean - lowMean,
                               2 * std::min(static_cast<float>(end - start) - lowMean, highMean));
    return kRoomForRounding * 2 * gap * std::max(distanceIn(before, here), distanceIn(here, after));
  }

  /// Adds a class, upward or both ways. The best next cut never moves back as a cut moves on, so a
  /// few candidates, far apart, narrow the search for those between: n log n steps, not n squared.
  template <bool AreFew, class Team>
  LIMEN_HD void extend(Team& team, int step, int ways) const {
    const auto cutOf = [&](int way) { return way == kUpward ? step : cuts_ - 1 - step; };
    const int span = std::max(spanOf(step), spanOf(cutOf(ways - 1)));
    const auto extendEvery = [&]<bool IsWidest>(int gap) {
      constexpr int kHelpers = IsWidest ? 32 : 2;
      const int rows = ((span - 1) >> gap) + (IsWidest ? 2 : 1);
      team.template inGroupsOf<kHelpers>(ways * rows, [&](auto& helpers, int task) {
        const int way = task < rows ? kUpward : kDownward;
        extendOne<IsWidest>(helpers, way, cutOf(way), (task - way * rows) << gap, 1 << gap);
      });
    };
    int gap = kGapBits;
    while (!AreFew && span >> gap > 64) gap += kGapBits;
    extendEvery.template operator()<true>(gap);
    LIMEN_ROLLED
    for (gap -= kGapBits; gap >= 0; gap -= kGapBits) extendEvery.template operator()<false>(gap);
  }

  /// `row` counts among the cut's candidates. The widest gap takes in the last of them too.
  template <bool IsWidest, class Team>
  LIMEN_HD void extendOne(Team& helpers, int way, int cut, int row, int gap) const {
    constexpr int kAtOnce = IsWidest ? 3 : kFewestParts;
    const auto at = [&](int wanted) -> Candidate& {
      return candidates_[std::min(firstOf(cut) + wanted, lastOf(cut))];
    };
    const int sign = way == kUpward ? 1 : -1;
    const int wider = gap << kGapBits;
    const int before = row & -wider;
    const bool isDue = IsWidest ? row - gap < spanOf(cut) : row != before && row < spanOf(cut);
    const int first = IsWidest ? firstOf(cut - sign)
                               : std::min(at(before).from[way], lastOf(cut - sign) + 1 - kAtOnce);
    const int last =
        IsWidest ? lastOf(cut - sign) : std::max(at(before + wider).from[way], first - 1 + kAtOnce);
    Candidate& own = at(row);
    const double allowance = own.allowance;
    const auto best = bestOf<kAtOnce>(helpers, first, isDue ? last : first - 1,
                                      [&, below = own.below](const Candidate& via) {
                                        return withClass(via.hoped[way], below - via.below, sign);
                                      });
    if (!isDue || !helpers.leads()) return;
    own.allowed[way] = candidates_[best.index].allowed[way] + allowance;
    own.hoped[way] = bitCast<double>(best.score) + allowance;
    // One with no room for its classes must not narrow the search of the others.
    own.from[way] = best.score < 0 && way == kDownward ? last : best.index;
  }

  template <class Team>
  LIMEN_HD void keepHopeful(Team& team) {
    const double enough = std::max(bitCast<double>(best_.score) * (1 - 1e-12), 0.0);
    const auto endsOf = [&](int cell) { return candidates_ + cell + (cell >> partBits_); };
    const auto isHopeful = [&](const Candidate& at) {
      return keyOf(at.hoped[kUpward] + at.hoped[kDownward] - at.allowance) >= keyOf(enough);
    };
    int cellsUpTo[kMaxCuts];
    LIMEN_FLAT
    for (int cut = 0; cut < kMaxCuts; ++cut)
      cellsUpTo[cut] = scratch_.keptBefore[cut + 1] << partBits_;
    keptCount_ = team.accumulate(
        keptCount_ << partBits_,
        [&](int cell) {
          const Candidate* ends = endsOf(cell);
          const bool hasPixels = keyOf(ends[0].below.count) != keyOf(ends[1].below.count);
          return int{hasPixels} & (int{isHopeful(ends[0])} | int{isHopeful(ends[1])});
        },
        [&](int cell, int upTo, int isKept) {
          if (isKept != 0) kept_[upTo - 1] = endsOf(cell)->place;
          LIMEN_FLAT
          for (int cut = 0; cut < kMaxCuts; ++cut) {
            if (cell + 1 == cellsUpTo[cut]) scratch_.keptBefore[cut + 1] = upTo;
          }
        });
  }

  RunningSums sums_;
  Scratch& scratch_;
  Tables tables_;
  int cuts_;
  double centre_;
  Sums all_;
  /// The grid's step in bins, and how often a cell of the grid before was halved for it.
  int cell_ = 0;
  int partBits_ = 0;
  int* kept_ = nullptr;
  int keptCount_ = 0;
  Best<std::int64_t> best_;
  Candidate* candidates_ = nullptr;
};

}  // namespace limen::loops

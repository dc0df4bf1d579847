#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/levels.hpp"
#include "kernels/loops/running_sums.hpp"

namespace limen::loops {

/// Bounds the means of the best classes, and so the cuts midway between them.
///
/// Let each pixel join the nearest of some rising means. Their score is the sum of the pixels'
/// squares less that of their squared distances, and the best means are those of the best classes.
/// Moving these to a grid costs a pixel at most half a step, squared. So only points that score
/// within that of the best can be near them, and a finer grid is laid over those.
class ClassMeans {
 public:
  static constexpr int kPoints = 64;

  struct Scratch {
    /// For two neighbouring means, by the sum of their points: their gain for each step apart.
    alignas(16) float gains[kMaxCuts][2 * kPoints];
    float losses[kMaxClasses][kPoints];
    /// Each way, the best score from that end of the histogram to each point of each mean.
    float scores[2][kMaxClasses][kPoints];
    BinRange ranges[kMaxClasses];
    /// Where each mean's points start, in steps.
    int origins[kMaxClasses];
  };

  LIMEN_HD ClassMeans(const RunningSums& sums, int cuts, Scratch& scratch)
      : sums_(sums), scratch_(scratch), cuts_(cuts) {}

  /// Stops when few bins are left, or when answers far apart nearly tie.
  template <class Team>
  LIMEN_HD void narrow(Team& team, int fewBins) {
    team.forEach(kMaxClasses, [&](int mean) { scratch_.ranges[mean] = sums_.all().range(); });
    for (int before = 2 * kWideBins; binsForCuts() > fewBins && 2 * widest() <= before;) {
      before = widest();
      step_ = ceilDiv(before, kPoints - 2);
      layGrid(team);
      LIMEN_ROLLED
      for (int added = 0; added < cuts_; ++added) extend(team, added);
      keepHopeful(team);
    }
  }

  /// One of these bins is the last before the cut, or is empty and follows that one.
  LIMEN_HD BinRange rangeOf(int cut) const {
    const BinRange low = scratch_.ranges[cut];
    const BinRange high = scratch_.ranges[cut + 1];
    return {(low.first + high.first) >> 1, (low.last + high.last) >> 1};
  }

  LIMEN_HD int binsForCuts() const {
    int bins = 0;
    LIMEN_FLAT
    for (int cut = 0; cut < kMaxCuts; ++cut) bins += int{cut < cuts_} * rangeOf(cut).width();
    return bins;
  }

 private:
  static constexpr int kRows = 4;
  static constexpr int kHelpers = 8;
  static constexpr int kColumns = kPoints / kHelpers;
  /// Twice twenty roundings, of terms up to twice as great.
  static constexpr float kRounding = 0x1p-17F;

  /// The sum of two has the greater of each.
  struct alignas(16) Scores {
    float rows[kRows];

    LIMEN_HD Scores operator+(Scores other) const {
      LIMEN_FLAT
      for (int i = 0; i < kRows; ++i) other.rows[i] = greater(other.rows[i], rows[i]);
      return other;
    }
  };

  LIMEN_HD int widest() const {
    int bins = 0;
    LIMEN_FLAT
    for (int mean = 0; mean < kMaxClasses; ++mean)
      bins = std::max(bins, int{mean <= cuts_} * scratch_.ranges[mean].width());
    return bins;
  }

  /// It may be empty.
  LIMEN_HD BinRange likelyClass(int mean) const {
    BinRange bins{0, -1};
    LIMEN_FLAT
    for (int cut = 0; cut < kMaxCuts; ++cut) {
      const int middle = rangeOf(cut).middle();
      bins.first = std::max(bins.first, cut < mean ? middle + 1 : 0);
      bins.last = std::max(bins.last, cut <= mean ? middle : 0);
    }
    return {bins.first, mean < cuts_ ? bins.last : sums_.bins() - 1};
  }

  /// A score is counted from likely classes, which keeps it small enough for a float. A mean loses
  /// by its distance from that of its class. Pixels between a likely cut and the middle of two
  /// means change sides, and gain twice their distance from that middle, times the gap.
  template <class Team>
  LIMEN_HD void layGrid(Team& team) const {
    team.forEach((cuts_ + 1) * kPoints, [&](int task) {
      const int mean = task / kPoints;
      const int point = task - mean * kPoints;
      const int cut = std::min(mean, cuts_ - 1);
      const auto originOf = [&](int which) {
        return static_cast<int>(static_cast<unsigned>(scratch_.ranges[which].first) / step_);
      };
      const int low = originOf(cut);
      const int high = originOf(cut + 1);
      const BinRange likely = likelyClass(mean);
      const Sums start = sums_.below(likely.first);
      const Sums end = sums_.below(likely.last + 1);
      const auto gainAt = [&](int points) {
        const int twice = (low + high + points) * step_;
        const Sums moved = sums_.below(std::min((twice >> 1) + 1, sums_.bins())) - end;
        // Never zero, as means in the wrong order are infinitely far apart.
        return static_cast<float>((twice * moved.count - 2 * moved.sum) * step_) + 0x1p-100F;
      };
      const int even = 2 * point;
      const float gains[] = {gainAt(even), gainAt(even + 1)};
      const int origin = mean == cut ? low : high;
      const Sums own = end - start;
      const double distance = (origin + point) * step_ - own.meanOr(0);
      const auto loss = static_cast<float>(own.count * distance * distance);
      scratch_.losses[mean][point] = loss;
      if (point == 0) scratch_.origins[mean] = origin;
      if (mean == 0) scratch_.scores[kUpward][mean][point] = -loss;
      if (mean == cuts_) {
        scratch_.scores[kDownward][mean][point] = -loss;
      } else {
        scratch_.gains[cut][even] = gains[0];
        scratch_.gains[cut][even + 1] = gains[1];
      }
    });
  }

  LIMEN_HD int stepsApart(int cut) const {
    return scratch_.origins[cut + 1] - scratch_.origins[cut];
  }

  /// Adds a mean each way. A tile of pairs of points needs few loads, as its diagonals share them.
  template <class Team>
  LIMEN_HD void extend(Team& team, int added) const {
    constexpr int kTasks = kPoints / kRows;
    team.template inGroupsOf<kHelpers>(2 * kTasks, [&](auto& helpers, int task) {
      const int way = task < kTasks ? kUpward : kDownward;
      const int row = (task - way * kTasks) * kRows;
      const int cut = way == kUpward ? added : cuts_ - 1 - added;
      const int mean = cut + 1 - way;
      const float sign = way == kUpward ? 1 : -1;
      Scores best;
      LIMEN_FLAT
      for (float& score : best.rows) score = -kInfinity;
      LIMEN_ROLLED
      for (int column = helpers.rank() * kColumns; column < kPoints;
           column += helpers.size() * kColumns) {
        const float* earlier = scratch_.scores[way][cut + way] + column;
        const float* gains = scratch_.gains[cut] + row + column;
        const float corner =
            std::fma(sign, static_cast<float>(row - column), static_cast<float>(stepsApart(cut)));
        LIMEN_FLAT
        for (int j = 0; j < kColumns; ++j) {
          LIMEN_LANES
          for (int i = 0; i < kRows; ++i) {
            const float steps = std::fma(sign, static_cast<float>(i - j), corner);
            best.rows[i] = greater(
                best.rows[i], std::fma(steps < 0 ? -kInfinity : steps, gains[i + j], earlier[j]));
          }
        }
      }
      best = helpers.sum(best);
      LIMEN_FLAT
      for (int i = 0; i < kRows; ++i) best.rows[i] -= scratch_.losses[mean][row + i];
      if (!helpers.leads()) return;
      LIMEN_FLAT
      for (int i = 0; i < kRows; ++i) scratch_.scores[way][mean][row + i] = best.rows[i];
    });
  }

  /// What a point near a best mean may lack, with room for rounding. The gains bound the terms of a
  /// good score, and are greatest at the ends of a grid.
  LIMEN_HD float allowance() const {
    float gains = 0;
    LIMEN_FLAT
    for (int i = 0; i < kMaxCuts; ++i) {
      const int cut = std::min(i, cuts_ - 1);
      gains += static_cast<float>(stepsApart(cut) + kPoints) *
               greater(scratch_.gains[cut][0], scratch_.gains[cut][2 * kPoints - 1]);
    }
    const auto half = static_cast<float>(step_) / 2;
    return 1.001F * half * half * static_cast<float>(sums_.all().pixels.count) + kRounding * gains;
  }

  template <class Team>
  LIMEN_HD void keepHopeful(Team& team) const {
    team.template inGroupsOf<32>(cuts_ + 1, [&](auto& helpers, int mean) {
      const auto through = [&](int point) {
        return scratch_.scores[kUpward][mean][point] + scratch_.scores[kDownward][mean][point] +
               scratch_.losses[mean][point];
      };
      const float best = fromOrderedKey(
          greatest<kPoints>(helpers, [&](int point) { return orderedKey(through(point)); }));
      const float enough = best - kRounding * std::abs(best) - allowance();
      const auto farthest = [&](auto distanceOf) -> int {
        return greatest<kPoints>(helpers, [&](int point) -> unsigned {
          return through(point) >= enough ? distanceOf(point) : 0;
        });
      };
      const int first = kPoints - farthest([](int point) { return kPoints - point; });
      const int last = farthest([](int point) { return point; });
      if (!helpers.leads()) return;
      BinRange& range = scratch_.ranges[mean];
      const int origin = scratch_.origins[mean];
      const int half = (step_ + 1) >> 1;
      range = {std::max(range.first, (origin + first) * step_ - half),
               std::min(range.last, (origin + last) * step_ + half)};
    });
  }

  RunningSums sums_;
  Scratch& scratch_;
  int cuts_;
  int step_ = 0;
};

}  // namespace limen::loops

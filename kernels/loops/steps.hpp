#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/loops/team.hpp"
#include "kernels/rules/levels.hpp"

namespace limen::loops {

/// The occupied bins of a histogram. Their distances from each other are multiples of the pitch.
struct Extent {
  int first = kWideBins;
  int last = -1;
  int pitch = 0;

  LIMEN_HD Extent operator+(const Extent& other) const {
    Extent both{std::min(first, other.first), std::max(last, other.last), 1};
    if (pitch == 1 || other.pitch == 1) return both;
    const int distance = last < 0 || other.last < 0 ? 0 : std::abs(first - other.first);
    both.pitch = commonDivisor(commonDivisor(pitch, other.pitch), distance);
    return both;
  }

 private:
  LIMEN_HD static int commonDivisor(int a, int b) {
    while (a > 1) a = std::exchange(b, a) % a;
    return a == 1 ? 1 : b;
  }
};

/// What Steps and the methods write as they go.
struct StepTables {
  static constexpr int kGroups = 256;
  static constexpr int kFine = 4;

  Tally upTo[kWideBins];
  std::uint64_t termsUpTo[kWideBins];
  std::uint32_t groups[kGroups];
  std::uint32_t fuzziness[kFine * kGroups];
};

/// The occupied range of a histogram in even steps, with running sums. Values that are all some way
/// apart, such as 8-bit ones scaled to 16, leave no gaps here.
template <class Team>
class Steps {
 public:
  /// With `grouped`, a step takes in as many bins as keep the steps to 256.
  LIMEN_HD Steps(Team& workers, const std::uint32_t* bins, int binCount, bool grouped,
                 StepTables& scratch)
      : everyone(workers), team(workers), tables(scratch) {
    const Extent extent = everyone.reduce(binCount, [&](int bin) {
      // Neighbours settle the pitch at once, which spares the divisions.
      const bool isDense = binCount != kWideBins || (bin > 0 && bins[bin - 1] != 0);
      return bins[bin] == 0 ? Extent{} : Extent{bin, bin, isDense ? 1 : 0};
    });
    if (extent.last <= extent.first) return;
    first_ = extent.first;
    pitch_ = stride_ = extent.pitch;
    counts_ = bins + first_;
    size_ = (extent.last - first_) / pitch_ + 1;
    if (grouped && size_ > StepTables::kGroups) group();
    team = size_ <= StepTables::kGroups ? everyone.nearby() : everyone;
    total_ = team.accumulate(
        size_, [&](int step) { return Tally{count(step), count(step) * step}; },
        [&](int step, Tally sum, Tally /*own*/) { tables.upTo[step] = sum; });
  }

  Team& everyone;
  /// As many of them as suit a loop over the steps.
  mutable Team team;
  StepTables& tables;

  /// 0 for a constant image.
  LIMEN_HD int size() const { return size_; }
  LIMEN_HD std::uint64_t count(int step) const { return counts_[std::int64_t{step} * stride_]; }
  LIMEN_HD Tally total() const { return total_; }
  LIMEN_HD Tally dark(int level) const { return tables.upTo[level]; }
  LIMEN_HD Tally bright(int level) const { return total_ - tables.upTo[level]; }
  LIMEN_HD int lastBinOf(int step) const { return first_ + ((step + 1) * group_ - 1) * pitch_; }
  LIMEN_HD int meanBin() const {
    return first_ + static_cast<int>(total_.sum * pitch_ / total_.count);
  }

  /// Fills `termsUpTo` with the running sum of `term(count)`, and returns the total.
  template <class Term>
  LIMEN_HD std::uint64_t sumTerms(Term term) const {
    return team.accumulate(
        size_, [&](int step) -> std::uint64_t { return count(step) > 0 ? term(count(step)) : 0; },
        [&](int step, std::uint64_t sum, std::uint64_t /*own*/) { tables.termsUpTo[step] = sum; });
  }

  /// The first level with the greatest score.
  template <class Score>
  LIMEN_HD int best(Score score) const {
    return firstGreatest(team, size_ - 1,
                         [&](int level) { return count(level) > 0 ? score(level) : -HUGE_VAL; })
        .index;
  }

  /// The first level that passes a test, or else the last.
  template <class Test>
  LIMEN_HD int firstWhere(Test test) const {
    return firstGreatest(team, size_ - 1,
                         [&](int level) { return level + 2 == size_ || test(level); })
        .index;
  }

 private:
  LIMEN_HD void group() {
    group_ = ceilDiv(size_, +StepTables::kGroups);
    everyone.forEachInGroups(ceilDiv(size_, group_), [&](auto& helpers, int step) {
      const std::uint64_t sum = helpers.reduce(std::min(group_, size_ - step * group_),
                                               [&](int i) { return count(step * group_ + i); });
      if (helpers.leads()) tables.groups[step] = static_cast<std::uint32_t>(sum);
    });
    size_ = ceilDiv(size_, group_);
    counts_ = tables.groups;
    stride_ = 1;
  }

  const std::uint32_t* counts_ = nullptr;
  int stride_ = 1;
  int size_ = 0;
  int first_ = 0;
  int pitch_ = 1;
  int group_ = 1;
  Tally total_;
};

}  // namespace limen::loops

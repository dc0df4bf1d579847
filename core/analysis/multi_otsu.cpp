#include <algorithm>

#include "core/analysis/levels.hpp"

namespace limen {
namespace {

/// Dynamic programming over the occupied bins. Where the last class best starts never moves back as
/// it grows, so each class takes n log n steps in place of n squared.
class Partition {
 public:
  explicit Partition(const Histogram& histogram) {
    const DenseBins<std::uint64_t> all{histogram.counts.data(), 0,
                                       static_cast<int>(histogram.counts.size())};
    // Sums about the mean stay small, which keeps near ties apart.
    const double mean = std::round(tallyOf(all).mean());
    all.forEach([&](std::uint32_t bin, std::uint64_t count) {
      bins_.push_back(static_cast<int>(bin));
      counts_.push_back(counts_.back() + static_cast<double>(count));
      sums_.push_back(sums_.back() + static_cast<double>(count) * (bin - mean));
    });
  }

  /// The last bin of each class but the brightest.
  std::vector<int> cuts(int classes) {
    const auto size = static_cast<int>(bins_.size());
    classes = std::min(classes, size);
    scores_.assign(size + 1, 0);
    for (int end = 1; end <= size; ++end) scores_[end] = scoreOf(0, end);
    for (int earlier = 1; earlier < classes; ++earlier) {
      before_ = scores_;
      starts_.emplace_back(size + 1);
      solve(earlier + 1 == classes ? size : earlier + 1, size, earlier, size - 1);
    }
    std::vector<int> found(starts_.size());
    for (int cut = static_cast<int>(found.size()) - 1, end = size; cut >= 0; --cut) {
      end = starts_[cut][end];
      found[cut] = bins_[end - 1];
    }
    return found;
  }

 private:
  double scoreOf(int start, int end) const {
    const double sum = sums_[end] - sums_[start];
    return sum * sum / (counts_[end] - counts_[start]);
  }

  // NOLINTNEXTLINE(misc-no-recursion): at most 17 deep.
  void solve(int firstEnd, int lastEnd, int firstStart, int lastStart) {
    if (firstEnd > lastEnd) return;
    const int end = (firstEnd + lastEnd) / 2;
    int best = firstStart;
    double greatest = -1;
    for (int start = firstStart; start <= std::min(lastStart, end - 1); ++start) {
      const double score = before_[start] + scoreOf(start, end);
      if (score > greatest) std::tie(best, greatest) = std::pair(start, score);
    }
    scores_[end] = greatest;
    starts_.back()[end] = best;
    solve(firstEnd, end - 1, firstStart, best);
    solve(end + 1, lastEnd, best, lastStart);
  }

  std::vector<int> bins_;
  std::vector<double> counts_{0};
  std::vector<double> sums_{0};
  std::vector<double> scores_;
  std::vector<double> before_;
  std::vector<std::vector<int>> starts_;
};

}  // namespace

std::vector<float> multiOtsuLevels(const Histogram& histogram, int classes) {
  std::vector<float> levels;
  for (const int bin : Partition(histogram).cuts(classes))
    levels.push_back(histogram.binning.levelOf(bin));
  return levels;
}

}  // namespace limen

#pragma once

#include <algorithm>

#include "kernels/loops/blocks.hpp"
#include "kernels/loops/partition.hpp"

namespace limen::loops {

/// How much brighter the pixels above each level are shown.
struct alignas(16) Classes {
  float levels[kMaxCuts];
  float rises[kMaxCuts];
};

template <class T, int MostLevels>
struct Classify : Classes {
  LIMEN_HD std::uint8_t operator()(T value) const {
#ifdef __CUDA_ARCH__
    // A GPU multiplies and adds floats twice as fast as it compares them or chooses between them.
    float sum = 0x1p23F;
    LIMEN_FLAT
    for (int i = 0; i < MostLevels; ++i) {
      const float isAbove = std::is_integral_v<T>
                                ? __saturatef(static_cast<float>(value) - levels[i])
                                : value > levels[i];
      sum = fmaf(isAbove, rises[i], sum);
    }
    return static_cast<std::uint8_t>(__float_as_uint(sum));
#else
    std::uint8_t sum = 0;
    LIMEN_FLAT
    for (int i = 0; i < MostLevels; ++i)
      sum += static_cast<std::uint8_t>(rises[i]) & maskValue(value > static_cast<T>(levels[i]));
    return sum;
#endif
  }
};

template <class T, int MostLevels>
struct ChosenClasses {
  const Classes* chosen;
  LIMEN_HD Classify<T, MostLevels> loaded() const { return {*chosen}; }
};

struct ChooseClasses {
  /// Enough for one turn of each loop over a usual grid.
  static constexpr int kThreads = 384;

  struct Scratch {
    RunningSums::Scratch sums;
    ClassMeans::Scratch means;
    Partition::Scratch partition;
  };

  int classes;
  PixelType type;
  SumChunks summed;
  Partition::Tables tables;
  Classes* rule;
  float* report;

  template <class Team>
  LIMEN_HD void operator()(Team& team, Scratch& scratch, int /*only*/) const {
    const Binning binning(type, summed.histogram->range);
    const RunningSums sums(team, summed, scratch.sums);
    const int cuts = std::max(std::min(classes, sums.all().bins) - 1, 0);
    Partition partition(sums, cuts, scratch.partition, tables);
    if (cuts > 0) {
      ClassMeans means(sums, cuts, scratch.means);
      means.narrow(team, Partition::kBinsForOneGrid);
      partition.search(team, means);
    }
    team.forEach(kMaxCuts, [&](int i) {
      const bool exists = i < cuts;
      const float level = exists ? binning.levelOf(partition.lastBinBefore(i)) : 0;
      report[i] = exists ? level : kNaN;
      rule->levels[i] = level;
      rule->rises[i] = static_cast<float>(exists ? 255 * (i + 1) / cuts - 255 * i / cuts : 0);
    });
  }
};

}  // namespace limen::loops

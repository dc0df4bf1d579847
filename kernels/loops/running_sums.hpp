#pragma once

#include <algorithm>

#include "kernels/loops/team.hpp"
#include "kernels/rules/levels.hpp"

// The pixels below each place of a histogram. Place p lies between bins p - 1 and p.

namespace limen::loops {

/// A Tally in doubles, which hold it exactly.
struct alignas(16) Sums {
  double count;
  double sum;

  LIMEN_HD static Sums of(Tally tally) {
    return {static_cast<double>(tally.count), static_cast<double>(tally.sum)};
  }
  LIMEN_HD Sums operator+(Sums other) const { return {count + other.count, sum + other.sum}; }
  LIMEN_HD Sums operator-(Sums other) const { return {count - other.count, sum - other.sum}; }
  LIMEN_HD double meanOr(double other) const {
    const double mean = overWhole(sum, count);
    return count > 0 ? mean : other;
  }
};

struct OccupiedTally {
  Tally pixels;
  int bins = 0;

  LIMEN_HD OccupiedTally operator+(const OccupiedTally& other) const {
    return {pixels + other.pixels, bins + other.bins};
  }
};

/// Each chunk of bins is summed by itself, so that none waits for another.
struct ChunkSums {
  static constexpr int kBins = 512;
  static constexpr int kChunks = kWideBins / kBins;

  OccupiedTally ofChunk[kChunks];
  /// From the start of the chunk that holds the bin before each place.
  Sums belowPlace[kWideBins + 1];
};

struct SumChunks {
  static constexpr int kThreads = 256;

  struct Scratch {};

  const LevelCounts* histogram;
  int bins;
  ChunkSums* out;

  LIMEN_HD int chunks() const { return ceilDiv(bins, ChunkSums::kBins); }

  template <class Team>
  LIMEN_HD void operator()(Team& team, Scratch /*scratch*/, int chunk) const {
    const int first = chunk * ChunkSums::kBins;
    const OccupiedTally all = team.accumulate(
        std::min(bins, int{ChunkSums::kBins}),
        [&](int i) {
          const std::uint64_t count = histogram->counts[first + i];
          return OccupiedTally{{count, count * (first + i)}, count != 0 ? 1 : 0};
        },
        [&](int i, OccupiedTally upTo, OccupiedTally /*own*/) {
          out->belowPlace[first + i + 1] = Sums::of(upTo.pixels);
        });
    if (!team.leads()) return;
    out->ofChunk[chunk] = all;
    if (chunk == 0) out->belowPlace[0] = {};
  }
};

class RunningSums {
 public:
  struct Scratch {
    /// Chunks count from 1, which leaves 0 for place 0.
    Sums beforeChunk[ChunkSums::kChunks + 2];
  };

  template <class Team>
  LIMEN_HD RunningSums(Team& team, const SumChunks& summed, Scratch& scratch)
      : bins_(summed.bins), inChunk_(summed.out->belowPlace), beforeChunk_(scratch.beforeChunk) {
    if (team.leads()) scratch.beforeChunk[0] = scratch.beforeChunk[1] = {};
    all_ = team.accumulate(
        summed.chunks(), [&](int chunk) { return summed.out->ofChunk[chunk]; },
        [&](int chunk, OccupiedTally upTo, OccupiedTally /*own*/) {
          scratch.beforeChunk[chunk + 2] = Sums::of(upTo.pixels);
        });
  }

  LIMEN_HD int bins() const { return bins_; }
  LIMEN_HD const OccupiedTally& all() const { return all_; }

  LIMEN_HD Sums below(int place) const {
    return beforeChunk_[ceilDiv<unsigned>(place, ChunkSums::kBins)] + inChunk_[place];
  }

 private:
  int bins_;
  const Sums* inChunk_;
  const Sums* beforeChunk_;
  OccupiedTally all_;
};

}  // namespace limen::loops

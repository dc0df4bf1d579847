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

struct BinRange {
  int first, last;

  LIMEN_HD int width() const { return last - first + 1; }
  LIMEN_HD int middle() const { return (first + last) >> 1; }
};

/// Scores are gathered from either end of a histogram.
constexpr int kUpward = 0;
constexpr int kDownward = 1;

struct OccupiedTally {
  Tally pixels;
  int bins = 0;
  int firstBin = kWideBins;
  int lastBin = 0;

  LIMEN_HD OccupiedTally operator+(const OccupiedTally& other) const {
    return {pixels + other.pixels, bins + other.bins, std::min(firstBin, other.firstBin),
            std::max(lastBin, other.lastBin)};
  }
  LIMEN_HD BinRange range() const { return {firstBin, lastBin}; }
};

/// Each chunk of bins is summed by itself, so that none waits for another.
struct ChunkSums {
  static constexpr int kBins = 512;
  static constexpr int kChunks = kWideBins / kBins;

  OccupiedTally ofChunk[kChunks];
  /// From the start of the chunk that holds the bin before each place.
  Sums belowPlace[kWideBins + 1];
  int lastOccupiedUpTo[kWideBins];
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
          const int bin = first + i;
          const std::uint64_t count = histogram->counts[bin];
          return count != 0 ? OccupiedTally{{count, count * bin}, 1, bin, bin} : OccupiedTally{};
        },
        [&](int i, OccupiedTally upTo, OccupiedTally /*own*/) {
          out->belowPlace[first + i + 1] = Sums::of(upTo.pixels);
          out->lastOccupiedUpTo[first + i] = upTo.lastBin;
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
    int lastOccupiedBefore[ChunkSums::kChunks + 1];
  };

  template <class Team>
  LIMEN_HD RunningSums(Team& team, const SumChunks& summed, Scratch& scratch)
      : bins_(summed.bins), chunks_(*summed.out), scratch_(scratch) {
    if (team.leads()) {
      scratch.beforeChunk[0] = scratch.beforeChunk[1] = {};
      scratch.lastOccupiedBefore[0] = 0;
    }
    all_ = team.accumulate(
        summed.chunks(), [&](int chunk) { return chunks_.ofChunk[chunk]; },
        [&](int chunk, OccupiedTally upTo, OccupiedTally /*own*/) {
          scratch.beforeChunk[chunk + 2] = Sums::of(upTo.pixels);
          scratch.lastOccupiedBefore[chunk + 1] = upTo.lastBin;
        });
  }

  LIMEN_HD int bins() const { return bins_; }
  LIMEN_HD const OccupiedTally& all() const { return all_; }

  LIMEN_HD Sums below(int place) const {
    return scratch_.beforeChunk[ceilDiv<unsigned>(place, ChunkSums::kBins)] +
           chunks_.belowPlace[place];
  }

  /// Bin 0 if there is none.
  LIMEN_HD int lastOccupiedUpTo(int bin) const {
    return std::max(scratch_.lastOccupiedBefore[bin / ChunkSums::kBins],
                    chunks_.lastOccupiedUpTo[bin]);
  }

 private:
  int bins_;
  const ChunkSums& chunks_;
  const Scratch& scratch_;
  OccupiedTally all_;
};

}  // namespace limen::loops

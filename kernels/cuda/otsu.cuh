#pragma once

#include "kernels/cuda/sums.cuh"
#include "kernels/rules/otsu.hpp"

// Otsu's method, shared among the threads of a block or the blocks of a grid.

namespace limen::cuda {

struct OneBin {
  std::uint32_t level;
  std::uint64_t count;

  template <class Visit>
  __device__ void forEach(Visit visit) const {
    if (count != 0) visit(level, count);
  }
};

// Every thread of the block calls these, and the first `Threads` take part.

/// The sum over the threads before this one, and over all of them.
template <int Threads>
__device__ Tally talliesBefore(Tally own, Tally& total) {
  constexpr int kWarps = Threads / kWarp;
  __shared__ cub::Uninitialized<Tally> ofWarps[kWarps];
  const int warp = threadIdx.x / kWarp;
  if (warp < kWarps) {
    const Tally upToOwn = upToLane(own);
    if (threadIdx.x % kWarp == kWarp - 1) ofWarps[warp].Alias() = upToOwn;
    own = upToOwn - own;
  }
  __syncthreads();
  total = {};
  if (warp < kWarps) {
#pragma unroll
    for (int other = 0; other < kWarps; ++other) {
      if (other == warp) own = own + total;
      total = total + ofWarps[other].Alias();
    }
  }
  __syncthreads();
  return own;
}

/// The best of the threads' splits, in all of them. Rounded scores pick the few that could be it.
template <int Threads>
__device__ Split bestOfBlock(const Split& own, Tally total) {
  constexpr int kWarps = Threads / kWarp;
  __shared__ double ofWarps[kWarps];
  __shared__ cub::Uninitialized<Split> best;
  __shared__ int turns;
  double greatest = own.score;
  if (threadIdx.x < Threads) {
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
      greatest = fmax(greatest, __shfl_xor_sync(kAllLanes, greatest, distance));
    if (threadIdx.x % kWarp == 0) ofWarps[threadIdx.x / kWarp] = greatest;
  }
  if (threadIdx.x == 0) {
    best.Alias() = {};
    turns = 0;
  }
  __syncthreads();
  int ownTurn = -1;
  if (own.exists()) {
#pragma unroll
    for (int warp = 0; warp < kWarps; ++warp) greatest = fmax(greatest, ofWarps[warp]);
    if (own.score * kScoreTolerance >= greatest) ownTurn = atomicAdd(&turns, 1);
  }
  const int contenders = __syncthreads_count(ownTurn >= 0);
  for (int turn = 0; turn < contenders; ++turn) {
    if (turn == ownTurn) best.Alias() = betterSplit(own, best.Alias(), total);
    __syncthreads();
  }
  const Split result = best.Alias();
  __syncthreads();
  return result;
}

/// Each thread brings its share of the bins, in order.
template <int Threads, class Bins>
__device__ Split blockOtsu(const Bins& share, Tally& total) {
  const Tally below = talliesBefore<Threads>(tallyOf(share), total);
  return bestOfBlock<Threads>(bestSplit(share, below, total), total);
}

/// For a large histogram each block takes a chunk of this many bins, one a thread.
constexpr int kChunkBins = 256;

struct OtsuScratch {
  unsigned arrivals;
  Tally tallies[kChunkBins];
  Split splits[kChunkBins];
};

template <class LevelOf, class Count>
__device__ OneBin ownBin(const Count* counts, int bins) {
  const auto bin = static_cast<int>(threadInGrid());
  return {LevelOf{}(bin), bin < bins ? counts[bin] : 0};
}

template <class LevelOf, class Count>
__global__ void __launch_bounds__(kChunkBins)
    tallyChunks(const Count* counts, int bins, OtsuScratch* scratch) {
  awaitEarlierKernels();
  Tally total;
  talliesBefore<kChunkBins>(tallyOf(ownBin<LevelOf>(counts, bins)), total);
  if (threadIdx.x == 0) scratch->tallies[blockIdx.x] = total;
  if (threadInGrid() == 0) scratch->arrivals = 0;
}

template <class LevelOf, class Count, class Finish>
__global__ void __launch_bounds__(kChunkBins)
    splitChunks(const Count* counts, int bins, OtsuScratch* scratch, Finish finish) {
  __shared__ cub::Uninitialized<Tally> belowChunk;
  awaitEarlierKernels();
  const OneBin share = ownBin<LevelOf>(counts, bins);
  const bool isChunk = threadIdx.x < gridDim.x;
  Tally total;
  Tally chunk;
  const Tally chunksBefore =
      talliesBefore<kChunkBins>(isChunk ? scratch->tallies[threadIdx.x] : Tally{}, total);
  if (threadIdx.x == blockIdx.x) belowChunk.Alias() = chunksBefore;
  const Tally withinChunk = talliesBefore<kChunkBins>(tallyOf(share), chunk);
  Split best =
      bestOfBlock<kChunkBins>(bestSplit(share, belowChunk.Alias() + withinChunk, total), total);
  if (threadIdx.x == 0) scratch->splits[blockIdx.x] = best;
  if (!isLastBlock(&scratch->arrivals)) return;
  best = bestOfBlock<kChunkBins>(isChunk ? scratch->splits[threadIdx.x] : Split{}, total);
  if (threadIdx.x == 0) finish(best);
}

/// Has one GPU thread call `finish(split)` with the Otsu split of up to 65,536 bins.
template <class LevelOf, class Count, class Finish>
void withOtsuSplit(Context context, const Count* counts, int bins, Finish finish) {
  const auto scratch = context.take<OtsuScratch>();
  const Launch shape{ceilDiv(bins, kChunkBins), kChunkBins};
  context.stream.launch(tallyChunks<LevelOf, Count>, shape, counts, bins, scratch.get());
  context.stream.launch(splitChunks<LevelOf, Count, Finish>, shape, counts, bins, scratch.get(),
                        finish);
}

}  // namespace limen::cuda

#pragma once

#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "kernels/cuda/stream.cuh"
#include "kernels/rules/otsu.hpp"

// Otsu's method, shared among the threads of a block or the blocks of a grid.

namespace limen::cuda {

struct AddTallies {
  __device__ Tally operator()(const Tally& a, const Tally& b) const { return a + b; }
};

/// The sum over the threads before this one, and over all of them.
template <int Threads>
__device__ Tally talliesBefore(Tally own, Tally& total) {
  using Scan = cub::BlockScan<Tally, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).ExclusiveScan(own, own, Tally{}, AddTallies{}, total);
  __syncthreads();
  return own;
}

/// The best of the threads' splits, in the first thread.
template <int Threads>
__device__ Split bestOfBlock(Split own, Tally total) {
  using Reduce = cub::WarpReduce<Split>;
  constexpr int kWarps = Threads / kWarp;
  __shared__ typename Reduce::TempStorage storage[kWarps];
  __shared__ cub::Uninitialized<Split> ofWarps[kWarps];
  const int warp = threadIdx.x / kWarp;
  const auto better = [total](const Split& a, const Split& b) { return betterSplit(a, b, total); };
  if (__any_sync(kAllLanes, own.exists())) own = Reduce(storage[warp]).Reduce(own, better);
  if (threadIdx.x % kWarp == 0) ofWarps[warp].Alias() = own;
  __syncthreads();
  if (warp == 0) own = Reduce(storage[0]).Reduce(threadIdx.x < kWarps ? ofWarps[threadIdx.x].Alias() : Split{}, better);
  __syncthreads();
  return own;
}

/// Each thread brings its share of the bins, in order. The split is valid in the first thread.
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

template <class LevelOf>
__device__ DenseBins<std::uint64_t, LevelOf> ownBin(const std::uint64_t* counts, int bins) {
  const auto bin = static_cast<int>(threadInGrid());
  return {counts, bin, min(bin + 1, bins)};
}

template <class LevelOf>
__global__ void __launch_bounds__(kChunkBins) tallyChunks(const std::uint64_t* counts, int bins, OtsuScratch* scratch) {
  awaitEarlierKernels();
  Tally total;
  talliesBefore<kChunkBins>(tallyOf(ownBin<LevelOf>(counts, bins)), total);
  if (threadIdx.x == 0) scratch->tallies[blockIdx.x] = total;
  if (threadInGrid() == 0) scratch->arrivals = 0;
}

template <class LevelOf, class Finish>
__global__ void __launch_bounds__(kChunkBins) splitChunks(const std::uint64_t* counts, int bins, OtsuScratch* scratch, Finish finish) {
  __shared__ cub::Uninitialized<Tally> belowChunk;
  awaitEarlierKernels();
  const bool isChunk = threadIdx.x < gridDim.x;
  Tally total;
  Tally chunk;
  const Tally chunksBefore = talliesBefore<kChunkBins>(isChunk ? scratch->tallies[threadIdx.x] : Tally{}, total);
  if (threadIdx.x == blockIdx.x) belowChunk.Alias() = chunksBefore;
  const auto share = ownBin<LevelOf>(counts, bins);
  const Tally withinChunk = talliesBefore<kChunkBins>(tallyOf(share), chunk);
  Split best = bestOfBlock<kChunkBins>(bestSplit(share, belowChunk.Alias() + withinChunk, total), total);
  if (threadIdx.x == 0) scratch->splits[blockIdx.x] = best;
  if (!isLastBlock(&scratch->arrivals)) return;
  best = bestOfBlock<kChunkBins>(isChunk ? scratch->splits[threadIdx.x] : Split{}, total);
  if (threadIdx.x == 0) finish(best);
}

/// Has one GPU thread call `finish(split)` with the Otsu split of up to 65,536 bins.
template <class LevelOf, class Finish>
void withOtsuSplit(Context context, const std::uint64_t* counts, int bins, Finish finish) {
  const auto scratch = context.take<OtsuScratch>();
  const Launch shape{ceilDiv(bins, kChunkBins), kChunkBins};
  context.stream.launch(tallyChunks<LevelOf>, shape, counts, bins, scratch.get());
  context.stream.launch(splitChunks<LevelOf, Finish>, shape, counts, bins, scratch.get(), finish);
}

}  // namespace limen::cuda

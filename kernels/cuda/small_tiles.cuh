#pragma once

#include "kernels/cuda/sums.cuh"
#include "kernels/loops/blocks.hpp"
#include "kernels/rules/tiles.hpp"

namespace limen::cuda {

/// An 8-bit tile that one warp measures, in 32-bit sums.
class SmallTile {
 public:
  static constexpr int kMostSide = 64;

  /// A lane walks down a column of four pixels, which it cuts from two aligned words.
  __device__ void count(const ImageView& gray, Rect tile) {
    ownBins() = {};
    __syncwarp();
    const int lanesAcross = tile.width <= 32 ? 8 : 16;
    const int x = lane() % lanesAcross * 4;
    const int inside = min(tile.width - x, 4);
    const int left = tile.x + x - 1;
    const int words[]{max(left >> 2, 0), min(left + 4, gray.width - 1) >> 2};
    // Pixels past the tile, and its first column, are their own left neighbours.
    const unsigned ownBytes = 0x4321 + 0x1111 * (left & 3);
    const unsigned leftBytes =
        ownBytes - ((x == 0 ? 0x1110 : 0x1111) & ~(0xFFFF << 4 * max(inside, 0)));
    std::uint32_t differences = 0;
    constexpr int kRowsInFlight = 8;
    const int step = kWarp / lanesAcross;
    for (int y = lane() / lanesAcross; inside > 0 && y < tile.height; y += kRowsInFlight * step) {
      uint2 loaded[kRowsInFlight];
#pragma unroll
      for (int i = 0; i < kRowsInFlight; ++i) {
        const auto* row = gray.row<std::uint32_t>(tile.y + min(y + i * step, tile.height - 1));
        loaded[i] = {__ldg(row + words[0]), __ldg(row + words[1])};
      }
#pragma unroll
      for (int i = 0; i < kRowsInFlight; ++i) {
        if (y + i * step >= tile.height) break;
        const std::uint32_t four = __byte_perm(loaded[i].x, loaded[i].y, ownBytes);
        differences += __vsadu4(four, __byte_perm(loaded[i].x, loaded[i].y, leftBytes));
        inside == 4 ? add(four, 4) : add(four, inside);
      }
    }
    __syncwarp();
    differences = sumOfLanes(differences);
    if (lane() == 0)
      roughness_ = {static_cast<unsigned>((tile.width - 1) * tile.height), differences};
  }

  /// Rough scores tell which few bins may hold the best split.
  __device__ void narrow() {
    const Bins bins = ownBins();
    const std::uint32_t first = lane() * kEach;
    std::uint32_t ownCount = 0;
    std::uint32_t ownSum = 0;
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      ownCount += bins[i];
      ownSum += bins[i] * (first + i);
    }
    std::uint32_t count = upToLane(ownCount);
    std::uint32_t sum = upToLane(ownSum);
    const std::uint32_t allCount = __shfl_sync(kAllLanes, count, kWarp - 1);
    const std::uint32_t allSum = __shfl_sync(kAllLanes, sum, kWarp - 1);
    float scores[kEach];
    float best = 0;
#pragma unroll
    for (int i = kEach - 1; i >= 0; --i) {
      const auto gap = static_cast<float>(allSum * count - sum * allCount);
      // An empty class gives NaN, which is passed over.
      scores[i] = __fdividef(gap * gap, static_cast<float>(count * (allCount - count)));
      best = fmaxf(best, scores[i]);
      count -= bins[i];
      sum -= bins[i] * (first + i);
    }
    const float least = __uint_as_float(greatestOfLanes(__float_as_uint(best))) * 0.99999F;
    unsigned end = 0;
#pragma unroll
    for (int i = 0; i < kEach; ++i) {
      if (bins[i] > 0 && scores[i] >= least) end = first + i + 1;
    }
    const unsigned rivals = __ballot_sync(kAllLanes, end > 0) | 1U << (kWarp - 1);
    end = greatestOfLanes(end);
    if (lane() != lowestBit(rivals)) return;
    firstBin_ = first;
    endBin_ = end;
    below_ = {count, sum};
    total_ = {allCount, allSum};
  }

  /// For one thread.
  __device__ TileStats stats() const {
    const DenseBins<std::uint32_t> rivals{counts_, firstBin_, endBin_};
    return TileStats::of(bestSplit(rivals, below_, total_), total_, roughness_, {}, PixelType::U8);
  }

 private:
  static constexpr int kEach = 256 / kWarp;
  using Bins = loops::Block<std::uint32_t, kEach>;

  __device__ static int lane() { return threadIdx.x % kWarp; }
  __device__ Bins& ownBins() { return reinterpret_cast<Bins*>(counts_)[lane()]; }

  __device__ __forceinline__ void add(std::uint32_t four, int pixels) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (i < pixels) atomicAdd(counts_ + __byte_perm(four, 0, 0x4440 + i), 1);
    }
  }

  alignas(Bins) std::uint32_t counts_[256];
  int firstBin_, endBin_;
  Tally below_, total_;
  Roughness roughness_;
};

constexpr int kSmallTiles = 16;
constexpr int kSmallThreads = 256;

/// The warps share out the block's tiles, and then the lanes of the first do the exact arithmetic
/// for all.
static __global__ void __launch_bounds__(kSmallThreads, 4)
    measureSmallKernel(ImageView gray, TileGrid grid, MeasuredTiles out) {
  __shared__ cub::Uninitialized<SmallTile> tiles[kSmallTiles];
  const unsigned first = blockIdx.x * kSmallTiles;
  const unsigned warp = threadIdx.x / kWarp;
  const unsigned columns = grid.columns();
  const auto count = static_cast<unsigned>(grid.size().pixels());
  awaitEarlierKernels();
#pragma unroll 1
  for (unsigned i = warp; i < min(count - first, kSmallTiles); i += kSmallThreads / kWarp) {
    tiles[i].Alias().count(gray, grid.tile((first + i) % columns, (first + i) / columns));
    tiles[i].Alias().narrow();
  }
  __syncthreads();
  if (warp > 0) return;
  FiniteRange range;
  if (threadIdx.x < kSmallTiles && first + threadIdx.x < count) {
    const TileStats stats = tiles[threadIdx.x].Alias().stats();
    out.stats[first + threadIdx.x] = stats;
    range = stats.classRange();
  }
  widenByWarp(out.classRange, range);
}

}  // namespace limen::cuda

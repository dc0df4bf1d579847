// How blank tiles borrow their classes.

#include <utility>

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/sums.cuh"

namespace limen::cuda {
namespace {

/// Lanes are tiles along a line. `before` stands in for the lane before the first.
template <class T>
__device__ __forceinline__ T fromLane(int lane, T own, T before) {
  const T shuffled = __shfl_sync(kAllLanes, own, lane);
  return lane < 0 ? before : shuffled;
}

/// The last lane up to `end` where this holds, or -1.
__device__ __forceinline__ int lastLane(bool holds, int end) {
  return highestBit(__ballot_sync(kAllLanes, holds) & ((2ULL << end) - 1));
}

/// What `lentTo` would pass from lane to lane, found for all lanes at once.
__device__ __forceinline__ TileGuide passOverWarp(TileGuide carried, TileGuide own, float mean) {
  const int lane = threadIdx.x;
  TileGuide lent;
  lent.distance =
      min(upToLane(own.distance - lane, ::cuda::minimum<>()), carried.distance + 1) + lane;
  const bool keeps = lent.distance == own.distance;
  lent.reach = fromLane(lastLane(keeps, lane), own.reach, carried.reach);

  // A tile is of the same class as the one before, unless it is of one class whichever that is.
  const bool setsCut = keeps || !std::isnan(mean);
  const auto cutIf = [&](bool bright) { return keeps ? own.cut : lent.cutBeside(mean, bright); };
  const int setter = lastLane(setsCut, lane);
  const int earlierSetter = fromLane(lane - 1, setter, -1);
  const bool afterDark = mean > fromLane(earlierSetter, cutIf(false), carried.cut);
  const bool afterBright = mean > fromLane(earlierSetter, cutIf(true), carried.cut);
  const int decider = lastLane(setsCut && afterDark == afterBright, lane);
  lent.cut = fromLane(setter, cutIf(fromLane(decider, afterDark, false)), carried.cut);
  return lent;
}

/// A warp goes along a line and back, 32 tiles at a time.
__global__ void __launch_bounds__(kWarp) lendKernel(TileField field, TileLines lines) {
  const int lane = threadIdx.x;
  awaitEarlierKernels();
#pragma unroll 1
  for (int way = 0; way < 2; ++way) {
    const auto indexOf = [&](int tile) {
      return lines.index(blockIdx.x, min(tile, lines.length - 1), way == 1);
    };
    TileGuide carried;
    TileGuide next = field.guides[indexOf(lane)];
    float nextMean = field.stats[indexOf(lane)].mean;
    for (int tile = lane; tile - lane < lines.length; tile += kWarp) {
      const TileGuide own = std::exchange(next, field.guides[indexOf(tile + kWarp)]);
      const float mean = std::exchange(nextMean, field.stats[indexOf(tile + kWarp)].mean);
      const TileGuide lent = passOverWarp(carried, own, mean);
      __syncwarp();
      if (tile < lines.length && lent.distance < own.distance) field.guides[indexOf(tile)] = lent;
      const auto last = [](auto value) { return __shfl_sync(kAllLanes, value, kWarp - 1); };
      carried = {last(lent.cut), last(lent.reach), last(lent.distance)};
    }
    __syncwarp();
  }
}

}  // namespace

void lendGuides(Context context, const TileField& field, TileLines lines) {
  context.stream.launch(lendKernel, {lines.count, kWarp}, field, lines);
}

}  // namespace limen::cuda

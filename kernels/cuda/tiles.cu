#include <utility>

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/otsu.cuh"

namespace limen::cuda {
namespace {

template <int Threads, class T>
__device__ T greatestOfBlock(T own) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2)
    own = max(own, __shfl_xor_sync(kAllLanes, own, distance));
  if constexpr (Threads > kWarp) {
    __shared__ T ofWarps[Threads / kWarp];
    if (threadIdx.x % kWarp == 0) ofWarps[threadIdx.x / kWarp] = own;
    __syncthreads();
    for (const T other : ofWarps) own = max(own, other);
    __syncthreads();
  }
  return own;
}

/// A block measures one tile after another. Wide pixels are counted in `wideCounts`, which holds
/// 65,536 zeros for each block and is left so.
template <class T, int Threads>
__global__ void __launch_bounds__(Threads)
    measureKernel(ImageView gray, TileGrid grid, std::uint32_t* wideCounts, TileStats* stats) {
  constexpr int kBins = binCountOf(kPixelTypeOf<T>);
  constexpr bool kSparse = kBins == kWideBins;
  __shared__ std::uint32_t narrowCounts[256];
  __shared__ std::uint32_t occupied[kBins / 32];
  std::uint32_t* counts = kSparse ? wideCounts + std::size_t{blockIdx.x} * kBins : narrowCounts;
  for (int bin = threadIdx.x; bin < 256; bin += Threads) narrowCounts[bin] = 0;
  awaitEarlierKernels();

  for (unsigned index = blockIdx.x; index < grid.size().pixels(); index += gridDim.x) {
    const Rect tile = grid.tile(index % grid.columns(), index / grid.columns());
    // A tile's first column is its own left neighbour.
    const auto forOwnPixels = [&](auto visit) {
      for (int x = threadIdx.x % kWarp; x < tile.width; x += kWarp) {
#pragma unroll 8
        for (int y = threadIdx.x / kWarp; y < tile.height; y += Threads / kWarp) {
          const T* pixel = gray.row<T>(tile.y + y) + tile.x + x;
          visit(__ldg(pixel), __ldg(pixel - (x > 0 ? 1 : 0)), x > 0);
        }
      }
    };
    for (int word = threadIdx.x; kSparse && word < kBins / 32; word += Threads) occupied[word] = 0;
    __syncthreads();
    FiniteRange range;
    if constexpr (std::is_floating_point_v<T>) {
      forOwnPixels([&](T value, T /*left*/, bool /*hasLeft*/) { range.add(value); });
      range = {greatestOfBlock<Threads>(range.invertedLowKey),
               greatestOfBlock<Threads>(range.highKey)};
    }

    const Binning binning(gray.type, range);
    int lowest = kBins;
    int end = 0;
    std::uint32_t pairs = 0;
    std::conditional_t<kSparse, std::uint64_t, std::uint32_t> differences = 0;
    forOwnPixels([&](T value, T leftValue, bool hasLeft) {
      const int bin = binning.binOf(value);
      if (bin < 0) return;
      if (atomicAdd(counts + bin, 1) == 0 && kSparse) atomicOr(occupied + bin / 32, 1U << bin % 32);
      lowest = min(lowest, bin);
      end = max(end, bin + 1);
      const int left = binning.binOf(leftValue);
      pairs += hasLeft && left >= 0 ? 1 : 0;
      differences += left >= 0 ? abs(bin - left) : 0;
    });
    Roughness roughness;
    talliesBefore<Threads>({pairs, differences}, roughness);

    // The threads share the bins that the tile spans.
    lowest = -greatestOfBlock<Threads>(-lowest);
    end = greatestOfBlock<Threads>(end);
    const int each = ceilDiv(max(end - lowest, 0), Threads);
    const int first = lowest + static_cast<int>(threadIdx.x) * each;
    const int ownEnd = first < end ? min(first + each, end) : 0;
    const auto share = [&] {
      if constexpr (kSparse) {
        return SparseBins{counts, occupied, first, ownEnd};
      } else {
        return DenseBins<std::uint32_t>{counts, first, ownEnd};
      }
    }();
    Tally total;
    const Split split = blockOtsu<Threads>(share, total);
    if (threadIdx.x == 0) stats[index] = TileStats::of(split, total, roughness, binning, gray.type);
    share.forEach([&](std::uint32_t bin, std::uint32_t /*count*/) { counts[bin] = 0; });
    __syncthreads();
  }
}

/// A warp has a line, 32 tiles at a time. Guides pass from lane to lane until none wants one.
__global__ void __launch_bounds__(kWarp) lendKernel(TileField field, TileLines lines) {
  awaitEarlierKernels();
  const auto fromLane = [](const TileGuide& guide, int lane) {
    return TileGuide{__shfl_sync(kAllLanes, guide.dark, lane),
                     __shfl_sync(kAllLanes, guide.bright, lane),
                     __shfl_sync(kAllLanes, guide.distance, lane)};
  };
  const int lane = threadIdx.x;
  for (const bool backward : {false, true}) {
    const auto indexOf = [&](int tile) {
      return lines.index(blockIdx.x, min(tile, lines.length - 1), backward);
    };
    TileGuide carried;
    TileGuide next = field.guides[indexOf(lane)];
    float nextMean = field.stats[indexOf(lane)].mean;
    for (int first = 0; first < lines.length; first += kWarp) {
      const int tile = first + lane;
      TileGuide own = std::exchange(next, field.guides[indexOf(tile + kWarp)]);
      const float mean = std::exchange(nextMean, field.stats[indexOf(tile + kWarp)].mean);
      for (bool borrows = true; __any_sync(kAllLanes, borrows);) {
        const TileGuide shuffled = fromLane(own, lane - 1);
        const TileGuide neighbour = lane == 0 ? carried : shuffled;
        borrows = tile < lines.length && own.wouldBorrowFrom(neighbour);
        if (borrows) own = neighbour.lentTo(mean);
      }
      __syncwarp();
      if (tile < lines.length) field.guides[indexOf(tile)] = own;
      carried = fromLane(own, kWarp - 1);
    }
    __syncwarp();
  }
}

}  // namespace

void measureTiles(Context context, const ImageView& gray, TileGrid grid, TileStats* stats) {
  constexpr int kThreads = 128;
  constexpr int kMostSideForAWarp = 48;
  const std::int64_t tiles = grid.size().pixels();
  const bool wide = gray.type != PixelType::U8;
  if (!wide && grid.tileSize <= kMostSideForAWarp)
    return context.stream.launch(measureKernel<std::uint8_t, kWarp>, {tiles, kWarp}, gray, grid,
                                 nullptr, stats);
  const std::int64_t blocks =
      wide ? std::min<std::int64_t>(tiles, context.stream.multiprocessors() * 4) : tiles;
  std::shared_ptr<std::uint32_t> counts;
  if (wide) {
    counts = context.take<std::uint32_t>(blocks * kWideBins);
    context.stream.zero(counts.get(), blocks * kWideBins * sizeof(std::uint32_t));
  }
  withPixelType(gray.type, [&]<class T>(T) {
    context.stream.launch(measureKernel<T, kThreads>, {blocks, kThreads}, gray, grid, counts.get(),
                          stats);
  });
}

void lendGuides(Context context, const TileField& field, TileLines lines) {
  context.stream.launch(lendKernel, {lines.count, kWarp}, field, lines);
}

}  // namespace limen::cuda

// The statistics of each tile.

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/otsu.cuh"
#include "kernels/cuda/small_tiles.cuh"

namespace limen::cuda {
namespace {

constexpr int kThreads = 128;

/// The bins that a tile fills, and how much its neighbouring pixels differ.
struct Survey {
  int lowest = kWideBins;
  int end = 0;
  Roughness roughness;

  __device__ Survey operator+(const Survey& other) const {
    return {min(lowest, other.lowest), max(end, other.end), roughness + other.roughness};
  }
};

/// A block measures one tile after another. Wide pixels are counted in `wideCounts`, which holds
/// 65,536 zeros for each block and is left so.
template <class T>
__global__ void __launch_bounds__(kThreads)
    measureKernel(ImageView gray, TileGrid grid, std::uint32_t* wideCounts, MeasuredTiles out) {
  constexpr int kBins = binCountOf(kPixelTypeOf<T>);
  constexpr bool kSparse = kBins == kWideBins;
  __shared__ std::uint32_t narrowCounts[256];
  __shared__ std::uint32_t occupied[kBins / 32];
  std::uint32_t* counts = kSparse ? wideCounts + std::size_t{blockIdx.x} * kBins : narrowCounts;
  for (int bin = threadIdx.x; bin < 256; bin += kThreads) narrowCounts[bin] = 0;
  FiniteRange classRange;
  awaitEarlierKernels();

  for (unsigned index = blockIdx.x; index < grid.size().pixels(); index += gridDim.x) {
    const Rect tile = grid.tile(index % grid.columns(), index / grid.columns());
    // A tile's first column is its own left neighbour.
    const auto forOwnPixels = [&](auto visit) {
      for (int x = threadIdx.x % kWarp; x < tile.width; x += kWarp) {
#pragma unroll 8
        for (int y = threadIdx.x / kWarp; y < tile.height; y += kThreads / kWarp) {
          const T* pixel = gray.row<T>(tile.y + y) + tile.x + x;
          visit(__ldg(pixel), __ldg(pixel - (x > 0 ? 1 : 0)), x > 0);
        }
      }
    };
    for (int word = threadIdx.x; kSparse && word < kBins / 32; word += kThreads) occupied[word] = 0;
    __syncthreads();
    FiniteRange range;
    if constexpr (std::is_floating_point_v<T>) {
      forOwnPixels([&](T value, T /*left*/, bool /*hasLeft*/) { range.add(value); });
      range = sumOfBlock<kThreads>(range);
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
    const Survey all = sumOfBlock<kThreads>(Survey{lowest, end, {pairs, differences}});

    // The threads share the bins that the tile spans.
    const int each = ceilDiv(max(all.end - all.lowest, 0), kThreads);
    const int first = all.lowest + static_cast<int>(threadIdx.x) * each;
    const int ownEnd = first < all.end ? min(first + each, all.end) : 0;
    const auto share = [&] {
      if constexpr (kSparse) {
        return SparseBins{counts, occupied, first, ownEnd};
      } else {
        return DenseBins<std::uint32_t>{counts, first, ownEnd};
      }
    }();
    Tally total;
    const Split split = blockOtsu<kThreads>(share, total);
    if (threadIdx.x == 0) {
      out.stats[index] = TileStats::of(split, total, all.roughness, binning, gray.type);
      classRange = classRange + out.stats[index].classRange();
    }
    share.forEach([&](std::uint32_t bin, std::uint32_t /*count*/) { counts[bin] = 0; });
    __syncthreads();
  }
  if (threadIdx.x < kWarp) widenByWarp(out.classRange, classRange);
}

}  // namespace

void measureTiles(Context context, const ImageView& gray, TileGrid grid, MeasuredTiles out) {
  const std::int64_t tiles = grid.size().pixels();
  const bool wide = gray.type != PixelType::U8;
  if (!wide && grid.tileSize <= SmallTile::kMostSide) {
    return context.stream.launch(measureSmallKernel,
                                 {ceilDiv<std::int64_t>(tiles, kSmallTiles), kSmallThreads}, gray,
                                 grid, out);
  }
  const std::int64_t blocks =
      wide ? std::min<std::int64_t>(tiles, context.stream.multiprocessors() * 4) : tiles;
  std::shared_ptr<std::uint32_t> counts;
  if (wide) {
    counts = context.take<std::uint32_t>(blocks * kWideBins);
    context.stream.zero(counts.get(), blocks * kWideBins * sizeof(std::uint32_t));
  }
  withPixelType(gray.type, [&]<class T>(T) {
    context.stream.launch(measureKernel<T>, {blocks, kThreads}, gray, grid, counts.get(), out);
  });
}

}  // namespace limen::cuda

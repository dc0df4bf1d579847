#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/otsu.cuh"

namespace limen::cuda {
namespace {

constexpr int kThreads = 128;

/// A block measures one tile after another. Wide pixels are counted in `wideCounts`, which holds
/// 65,536 zeros for each block and is left so.
template <class T>
__global__ void __launch_bounds__(kThreads)
    measureKernel(ImageView gray, TileGrid grid, std::uint32_t* wideCounts, TileStats* stats) {
  constexpr int kBins = binCountOf(kPixelTypeOf<T>);
  __shared__ std::uint32_t narrowCounts[256];
  __shared__ std::uint32_t occupied[kBins / 32];
  __shared__ std::uint32_t keys[2];
  std::uint32_t* counts =
      kBins == 256 ? narrowCounts : wideCounts + std::size_t{blockIdx.x} * kBins;
  for (int bin = threadIdx.x; bin < 256; bin += kThreads) narrowCounts[bin] = 0;
  awaitEarlierKernels();

  for (std::int64_t index = blockIdx.x; index < grid.size().pixels(); index += gridDim.x) {
    const Rect tile = grid.tile(index % grid.columns(), index / grid.columns());
    const auto forOwnPixels = [&](auto visit) {
      for (int y = threadIdx.x / kWarp; y < tile.height; y += kThreads / kWarp) {
        for (int x = threadIdx.x % kWarp; x < tile.width; x += kWarp)
          visit(gray.row<T>(tile.y + y) + tile.x + x, x > 0);
      }
    };
    for (int word = threadIdx.x; word < kBins / 32; word += kThreads) occupied[word] = 0;
    if (threadIdx.x < 2) keys[threadIdx.x] = 0;
    __syncthreads();
    FiniteRange range;
    forOwnPixels([&](const T* pixel, bool /*hasLeft*/) { range.add(*pixel); });
    atomicMax(keys, range.invertedLowKey);
    atomicMax(keys + 1, range.highKey);
    __syncthreads();
    range = {keys[0], keys[1]};

    const Binning binning(gray.type, range);
    Roughness roughness;
    forOwnPixels([&](const T* pixel, bool hasLeft) {
      const int bin = binning.binOf(*pixel);
      if (bin < 0) return;
      if (atomicAdd(counts + bin, 1) == 0) atomicOr(occupied + bin / 32, 1U << bin % 32);
      const int left = hasLeft ? binning.binOf(pixel[-1]) : -1;
      if (left >= 0)
        roughness = roughness + Roughness{1, static_cast<std::uint64_t>(abs(bin - left))};
    });
    talliesBefore<kThreads>(roughness, roughness);

    // The threads share the bins that the tile spans.
    const int lowest = range.empty() ? 0 : binning.binOf(static_cast<T>(range.low()));
    const int end = range.empty() ? 0 : binning.binOf(static_cast<T>(range.high())) + 1;
    const int each = ceilDiv(end - lowest, kThreads);
    const int first = lowest + static_cast<int>(threadIdx.x) * each;
    const SparseBins share{counts, occupied, first, first < end ? min(first + each, end) : 0};
    Tally total;
    const Split split = blockOtsu<kThreads>(share, total);
    if (threadIdx.x == 0) stats[index] = TileStats::of(split, total, roughness, binning, gray.type);
    share.forEach([&](std::uint32_t bin, std::uint32_t /*count*/) { counts[bin] = 0; });
    __syncthreads();
  }
}

}  // namespace

void measureTiles(Context context, const ImageView& gray, TileGrid grid, TileStats* stats) {
  const bool wide = gray.type != PixelType::U8;
  const std::int64_t blocks = std::min<std::int64_t>(
      grid.size().pixels(), context.stream.multiprocessors() * (wide ? 4 : 8));
  std::shared_ptr<std::uint32_t> counts;
  if (wide) {
    counts = context.take<std::uint32_t>(blocks * kWideBins);
    context.stream.zero(counts.get(), blocks * kWideBins * sizeof(std::uint32_t));
  }
  withPixelType(gray.type, [&]<class T>(T) {
    context.stream.launch(measureKernel<T>, {blocks, kThreads}, gray, grid, counts.get(), stats);
  });
}

}  // namespace limen::cuda

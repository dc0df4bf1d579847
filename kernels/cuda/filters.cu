#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/extremes.cuh"
#include "kernels/cuda/octets.cuh"
#include "kernels/cuda/team.cuh"
#include "kernels/cuda/windows.cuh"
#include "kernels/portable_filters.hpp"

namespace limen::cuda {
namespace {

constexpr int kThreads = 256;

/// Each tile is shared among `slices` blocks, a row to each warp.
template <class T>
__global__ void __launch_bounds__(kThreads)
    countTilesKernel(ImageView image, loops::EqualisingGrid grid, int slices,
                     std::uint32_t* counts) {
  __shared__ std::uint32_t own[sizeof(T) == 1 ? 256 : kEqualisedLevels];
  for (int bin = threadIdx.x; bin < grid.bins; bin += kThreads) own[bin] = 0;
  __syncthreads();
  awaitEarlierKernels();
  constexpr int kWarps = kThreads / kWarp;
  const int tile = blockIdx.x / slices;
  const int left = tile % grid.tiles * grid.tile.width;
  const int right = left + grid.tile.width;
  const int inside = min(right, image.width);
  for (int row = blockIdx.x % slices * kWarps + threadIdx.x / kWarp; row < grid.tile.height;
       row += slices * kWarps) {
    const int y = reflect(tile / grid.tiles * grid.tile.height + row, image.height);
    for (int x = (left / kOctet + threadIdx.x % kWarp) * kOctet; x < inside; x += kWarp * kOctet) {
      const Octet<T> pixels = octetAt<T>(image, x, y);
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        if (x + i >= left && x + i < inside) atomicAdd(own + pixels[i], 1);
      }
    }
    for (int x = max(inside, left) + threadIdx.x % kWarp; x < right; x += kWarp)
      atomicAdd(own + image.row<T>(y)[reflect(x, image.width)], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < grid.bins; bin += kThreads) {
    if (own[bin] != 0) atomicAdd(counts + tile * grid.bins + bin, own[bin]);
  }
}

}  // namespace

template <class T>
void countTiles(Context context, T /*pixel*/, const ImageView& image, loops::EqualisingGrid grid,
                std::uint32_t* counts) {
  const int tiles = grid.tiles * grid.tiles;
  const int slices = ceilDiv(8 * context.stream.multiprocessors(), tiles);
  context.stream.launch(countTilesKernel<T>, {std::int64_t{tiles} * slices, kThreads}, image, grid,
                        slices, counts);
}

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context) {
  return std::make_unique<PortableFilters<Context>>(backend, context);
}

}  // namespace limen::cuda

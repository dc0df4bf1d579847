#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/extremes.cuh"
#include "kernels/cuda/own_pixels.cuh"
#include "kernels/cuda/team.cuh"
#include "kernels/cuda/windows.cuh"
#include "kernels/portable_filters.hpp"

namespace limen::cuda {
namespace {

constexpr int kThreads = 256;

/// Each tile is shared among `slices` blocks.
template <class T>
__global__ void __launch_bounds__(kThreads)
    countTilesKernel(ImageView image, loops::EqualisingGrid grid, int slices,
                     std::uint32_t* counts) {
  __shared__ std::uint32_t own[sizeof(T) == 1 ? 256 : kEqualisedLevels];
  for (int bin = threadIdx.x; bin < grid.bins; bin += kThreads) own[bin] = 0;
  __syncthreads();
  awaitEarlierKernels();
  const int tile = blockIdx.x / slices;
  const int slice = blockIdx.x % slices;
  const int left = tile % grid.tiles * grid.tile.width;
  const int top = tile / grid.tiles * grid.tile.height;
  const Size inside{max(min(grid.tile.width, image.width - left), 0),
                    max(min(grid.tile.height, image.height - top), 0)};
  const auto add = [&](T value) { atomicAdd(own + value, 1); };
  if (inside.pixels() > 0)
    forOwnPixels(StoredPixels<T>{image.part({left, top, inside.width, inside.height})}, slice,
                 slices, add);
  const auto addMirrored = [&](int x, int y) {
    add(image.row<T>(reflect(top + y, image.height))[reflect(left + x, image.width)]);
  };
  const int rank = slice * kThreads + threadIdx.x;
  for (int x = inside.width; x < grid.tile.width; ++x) {
    for (int y = rank; y < inside.height; y += slices * kThreads) addMirrored(x, y);
  }
  for (int y = inside.height; y < grid.tile.height; ++y) {
    for (int x = rank; x < grid.tile.width; x += slices * kThreads) addMirrored(x, y);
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
  const int slices = std::max(4 * context.stream.multiprocessors() / tiles, 1);
  context.stream.launch(countTilesKernel<T>, {std::int64_t{tiles} * slices, kThreads}, image, grid,
                        slices, counts);
}

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context) {
  return std::make_unique<PortableFilters<Context>>(backend, context);
}

}  // namespace limen::cuda

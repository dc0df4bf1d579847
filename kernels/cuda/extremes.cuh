#pragma once

#include "kernels/cuda/row_extremes.cuh"

// The greatest of a window: down the columns, and then along the rows.

namespace limen::cuda {

constexpr int kColumnWords = 2;
constexpr int kRowsPerGroup = 16;

/// The windows of `Rows` rows in a row share a core. Each then needs one more row above it, and one
/// below. A tall core comes from groups of rows, which start where the cores do. The result
/// stays flipped, with zero in its padding.
template <class T, int Rows>
struct MaxDown {
  using Column = Greatest<T, kColumnWords>;

  loops::MaxWindow job;
  ImageView groups;

  __device__ int coreOf(int tile) const { return tile * Rows + Rows - 1 - job.radius; }

  __device__ void operator()(int block, int tile) const {
    const auto& [in, out, radius, flip] = job;
    const int top = tile * Rows;
    const int whole = groups.data != nullptr ? (2 * radius + 2 - Rows) / Rows : 0;
    Column above[Rows];
    above[Rows - 1] =
        Column()
            .template withRows<8>(groups, block, tile, tile + whole, 0)
            .template withRows<8>(in, block, coreOf(tile + whole), top + radius + 1, flip);
#pragma unroll
    for (int row = Rows - 2; row >= 0; --row)
      above[row] = above[row + 1].with(in, block, top + row - radius, flip);
    typename Column::Words results[Rows];
    const int inside = in.width - block * kColumnWords * Packed<T>::kPixels;
    Column below;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (row > 0) below = below.with(in, block, top + row + radius, flip);
      results[row] = firstPixels<T>((above[row] | below).words(0), inside);
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (top + row < in.height)
        loops::blockAt<std::uint32_t, kColumnWords>(out, block, top + row) = results[row];
    }
  }
};

template <class T>
struct MaxOfGroups : MaxDown<T, kRowsPerGroup> {
  __device__ void operator()(int block, int group) const {
    loops::blockAt<std::uint32_t, kColumnWords>(this->groups, block, group) =
        Greatest<T, kColumnWords>()
            .template withRows<kRowsPerGroup>(this->job.in, block, this->coreOf(group),
                                              this->coreOf(group + 1), this->job.flip)
            .words(0);
  }
};

template <class T>
void maxWindow(Context context, T /*pixel*/, const loops::MaxWindow& job) {
  const auto& [in, out, radius, flip] = job;
  if (radius == 1) return maxAcross<T, 3>(context, job);
  if (radius == 2) return maxAcross<T, 5>(context, job);
  const auto allocate = [&](int rows) {
    return Image::allocate(context.pool, Memory::Device, {job.in.width, rows}, job.in.type, 1);
  };
  const auto blocksOf = [&](int rows) {
    return loops::blocksOf<kColumnWords * Packed<T>::kPixels>({job.in.width, rows});
  };
  const Image columns = allocate(in.height);
  const loops::MaxWindow down{in, columns, radius, flip};
  // A tile must not be taller than its windows.
  constexpr int kFewRows = 6;
  if (2 * radius < kRowsPerGroup) {
    context.forEach(blocksOf(ceilDiv(in.height, kFewRows)), MaxDown<T, kFewRows>{down, {}});
  } else {
    const int tiles = ceilDiv(in.height, kRowsPerGroup);
    const Image groups =
        radius < 2 * kRowsPerGroup ? Image() : allocate(tiles + 2 * radius / kRowsPerGroup);
    if (groups) context.forEach(blocksOf(groups.height), MaxOfGroups<T>{{down, groups}});
    context.forEach(blocksOf(tiles), MaxDown<T, kRowsPerGroup>{down, groups});
  }
  const loops::MaxWindow across{columns, out, radius, flip};
  if constexpr (sizeof(T) < 4) {
    if (2 * radius < kChunkPixels<T>) return maxAcross<T, 1>(context, across);
  }
  maxFarAcross<T>(context, across);
}

}  // namespace limen::cuda

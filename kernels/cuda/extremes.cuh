#pragma once

#include "kernels/cuda/column_reader.cuh"
#include "kernels/cuda/row_extremes.cuh"

// The greatest of a window: down the columns, and then along the rows.

namespace limen::cuda {

// A block has a strip of 32 bytes. Margins cost least if it takes all rows, as it does up to 4K.
constexpr int kColumnWords = 2;
constexpr int kColumnLanes = 4;
constexpr int kMostTiles = 144;
constexpr int kColumnThreads = kColumnLanes * kMostTiles;

/// A thread has a tile of rows, whose windows each add some rows above their core and some below.
/// The result stays as flipped keys, with zero in its padding.
template <class T, int Rows, int MostRadius>
__global__ void __launch_bounds__(kColumnThreads) maxDownKernel(loops::MaxWindow job, int strips) {
  using Column = Greatest<T, kColumnWords>;
  using Words = Column::Words;
  using Tile = loops::Block<Words, Rows>;
  __shared__ WindowCores<Words, kColumnLanes, kMostTiles + 2 * MostRadius / Rows> cores;
  const auto& [in, out, radius, flip] = job;
  const int block = blockIdx.x % strips * kColumnLanes + cores.lane();
  const int firstTop = blockIdx.x / strips * cores.groups() * Rows;
  const int top = firstTop + cores.own() * Rows;
  const int apart = 2 * radius / Rows;
  const ColumnReader<std::uint32_t, kColumnWords> load(in, block * kColumnWords);
  const auto tileAt = [&](int y) {
    Tile tile;
    tile.fill([&](int row) { return load(y + row); });
    return tile;
  };
  // Gives each row the greatest from there to the end of the tile.
  const auto note = [&](int group, Tile tile) {
    Column whole;
    Column start;
#pragma unroll
    for (int row = Rows - 1; row >= 0; --row) {
      const Column own = Column::of(tile[row], job);
      whole = whole | own;
      if (row < 2 * job.radius % Rows) start = start | own;
      tile.values[row] = whole.words();
    }
    cores.note(group, tile[0], start.words());
    return tile;
  };
  awaitEarlierKernels();
#pragma unroll 1
  for (int group = cores.groups() + cores.own(); group < cores.groups() + apart;
       group += cores.groups()) {
    const int y = firstTop + group * Rows - radius;
    if (y < in.height) {
      note(group, tileAt(y));
    } else {
      cores.note(group, {}, {});
    }
  }
  const Tile above = note(cores.own(), tileAt(top - radius));
  const Tile below = tileAt(top + radius);
  Column greatest = Column::of(cores.greatest(
      apart, [](Words a, Words b) { return (Column::of(a) | Column::of(b)).words(); }));
  const int inside = in.width - block * kColumnWords * Packed<T>::kPixels;
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    greatest = greatest | Column::of(below[row], job);
    const Words words = firstPixels<T>((greatest | Column::of(above[row])).words(), inside);
    if (top + row < in.height)
      loops::blockAt<std::uint32_t, kColumnWords>(out, block, top + row) = words;
  }
}

template <class T, int Rows, int MostRadius>
void maxDown(Context context, const loops::MaxWindow& job) {
  const int strips = ceilDiv(job.in.width, kColumnLanes * kColumnWords * Packed<T>::kPixels);
  const int tiles = ceilDiv(job.in.height, Rows);
  const int pieces = ceilDiv(tiles, kMostTiles);
  context.stream.launch(
      maxDownKernel<T, Rows, MostRadius>,
      {std::int64_t{strips} * pieces, dim3(kColumnLanes * ceilDiv(tiles, pieces))}, job, strips);
}

template <class T>
void maxWindow(Context context, T /*pixel*/, const loops::MaxWindow& job) {
  const auto& [in, out, radius, flip] = job;
  if (radius == 1) return maxAcross<T, 3>(context, job);
  if (radius == 2) return maxAcross<T, 5>(context, job);
  const Image columns = Image::allocate(context.pool, Memory::Device, in.size(), in.type, 1);
  const loops::MaxWindow down{in, columns, radius, flip};
  // A tile must not be taller than its windows.
  constexpr int kTallTile = 16;
  2 * radius < kTallTile ? maxDown<T, 6, kTallTile / 2>(context, down)
                         : maxDown<T, kTallTile, kMaxWindowRadius>(context, down);
  const loops::MaxWindow across{columns, out, radius, flip};
  if constexpr (sizeof(T) < 4) {
    if (2 * radius < kChunkPixels<T>) return maxAcross<T, 1>(context, across);
  }
  maxFarAcross<T>(context, across);
}

}  // namespace limen::cuda

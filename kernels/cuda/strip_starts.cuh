#pragma once

#include <utility>

#include "kernels/cuda/column_sums.cuh"
#include "kernels/cuda/sums.cuh"

namespace limen::cuda {

/// An image in strips of rows, with the column sums of the window around the first row of each.
template <class T, bool Squares>
struct WindowStrips {
  using Column = ColumnSums<T, Squares>;
  /// A block of `startStripsKernel` has a warp for each of its columns.
  static constexpr int kColumns = kWarp;
  /// A thread of it has a few columns of a part of a strip.
  static constexpr int kPixels = 8 / sizeof(T);
  static constexpr int kParts = kWarp * kPixels;
  /// The first parts share the rows of the first window.
  static constexpr int kLeads = kParts / 16;
  /// About one strip for each multiprocessor of a large GPU.
  static constexpr int kMost = 120;
  static constexpr int kPartsPerStrip = (kParts - kLeads) / kMost;
  /// Only 16-bit Sauvola needs them.
  static constexpr bool kGathersBits = Squares && sizeof(T) == 2;

  ImageView image;
  int radius;
  int rows = roundUp(ceilDiv(image.height, kMost), kPartsPerStrip);
  std::uint32_t* starts = nullptr;
  /// For each block, the bits that are set in any of its pixels.
  std::uint32_t* bits = nullptr;

  __host__ __device__ int count() const { return ceilDiv(image.height, rows); }
  __host__ __device__ int blocks() const { return ceilDiv(image.width, kColumns); }
  __host__ __device__ std::int64_t placeOf(int strip, int limb) const {
    return std::int64_t{strip * Column::kLimbs + limb} * image.paddedWidth();
  }

  /// The whole warp calls it.
  __device__ std::uint32_t bitsInUse() const {
    std::uint32_t own = 0;
#pragma unroll 4
    for (int block = threadIdx.x % kWarp; block < blocks(); block += kWarp) own |= bits[block];
    return bitsOfLanes(own);
  }
};

/// Each part finds how much it changes the sums of its columns, and a warp for each column adds the
/// changes up.
template <class T, bool Squares>
__global__ void __launch_bounds__(1024, 1) startStripsKernel(WindowStrips<T, Squares> strips) {
  using Strips = WindowStrips<T, Squares>;
  using Column = Strips::Column;
  constexpr int kN = Strips::kPixels;
  using Pixels = Words<2>;
  constexpr int kLanes = Strips::kColumns / kN;
  // The gaps keep a warp's accesses in different banks, both ways round.
  __shared__ std::uint32_t changes[Strips::kColumns][Strips::kParts + kN + 1];
  __shared__ std::uint32_t bitsOfWarps[kWarp];
  const auto at = [](int column, int part) -> auto& {
    return changes[column][part + part / kWarp];
  };
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int column = threadIdx.x % kLanes * kN;
  const int x = blockIdx.x * Strips::kColumns + column;
  const int part = threadIdx.x / kLanes;
  const int rows = strips.rows / Strips::kPartsPerStrip;
  const int top = (part - Strips::kLeads) * rows;
  const int radius = strips.radius;
  const WordReader<T, kN> load(strips.image, x);
  Column sums[kN];
  std::uint64_t seen = 0;
  const auto move = [&](Pixels entering, Pixels leaving) {
    seen |= bitCast<std::uint64_t>(entering);
#pragma unroll
    for (int i = 0; i < kN; ++i) sums[i].add(Swap<T>::at(i, entering, leaving));
  };
  awaitEarlierKernels();

  if (top < 0) {
    if (part == 0) {
      move(load(0), {});
#pragma unroll
      for (Column& own : sums) own = {own.sum * (radius + 1), own.squares * (radius + 1)};
    }
    constexpr int kInFlight = 16;
#pragma unroll 1
    for (int y = part + 1; y <= radius; y += kInFlight * Strips::kLeads) {
      loops::Block<Pixels, kInFlight> ahead;
      ahead.fill([&](int i) {
        const int own = y + i * Strips::kLeads;
        return own <= radius ? load(own) : Pixels{};
      });
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) move(ahead[i], {});
    }
  } else if (top < strips.image.height) {
#pragma unroll 9
    for (int y = top; y < top + rows; ++y) move(load(y + radius + 1), load(y - radius));
  }

  if constexpr (Strips::kGathersBits) {
    std::uint32_t own = 0;
#pragma unroll
    for (int i = 0; i < kN; ++i)
      own |= x + i < strips.image.width ? static_cast<T>(seen >> 16 * i) : 0;
    bitsOfWarps[warp] = bitsOfLanes(own);
  }
#pragma unroll
  for (int limb = 0; limb < Column::kLimbs; ++limb) {
#pragma unroll
    for (int i = 0; i < kN; ++i) at(column + i, part) = sums[i].limbs().words[limb];
    __syncthreads();
    Words<kN> before;
    std::uint32_t total = 0;
    before.fill([&](int i) { return std::exchange(total, total + at(warp, lane * kN + i)); });
    total = upToLane(total) - total;
#pragma unroll
    for (int i = 0; i < kN; ++i) at(warp, lane * kN + i) = total + before[i];
    __syncthreads();
    if (top >= 0 && top < strips.image.height && part % Strips::kPartsPerStrip == 0) {
      const int strip = (part - Strips::kLeads) / Strips::kPartsPerStrip;
      reinterpret_cast<Words<kN>*>(strips.starts + strips.placeOf(strip, limb) + x)
          ->fill([&](int i) { return at(column + i, part); });
    }
  }
  if (Strips::kGathersBits && warp == 0) strips.bits[blockIdx.x] = bitsOfLanes(bitsOfWarps[lane]);
}

}  // namespace limen::cuda

#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <bit>
#include <cub/warp/warp_scan.cuh>

#include "kernels/cuda/stream.cuh"
#include "kernels/loops/team.hpp"
#include "kernels/rules/levels.hpp"

// Sums over threads, of anything that has a + whose order does not matter.

namespace limen::cuda {

namespace groups = cooperative_groups;

using Plus = ::cuda::std::plus<>;

template <class Word>
__device__ __forceinline__ Word greatestOfLanes(Word own) {
  return groups::reduce(groups::tiled_partition<kWarp>(groups::this_thread_block()), own,
                        groups::greater<Word>());
}

__device__ __forceinline__ std::uint32_t bitsOfLanes(std::uint32_t own) {
  return groups::reduce(groups::tiled_partition<kWarp>(groups::this_thread_block()), own,
                        groups::bit_or<std::uint32_t>());
}

/// Over `Width` neighbouring lanes, which all get it. The whole warp takes part, as finding out
/// who does would take longer than the sum.
template <int Width = kWarp, class T>
__device__ __forceinline__ T sumOfLanes(T own) {
  const auto warp = groups::tiled_partition<kWarp>(groups::this_thread_block());
  // A warp has instructions of its own for single words.
  if constexpr (Width == kWarp && std::is_same_v<T, std::uint64_t>) {
    const auto partFrom = [&](int bit, unsigned mask) {
      return T{sumOfLanes(static_cast<unsigned>(own >> bit) & mask)} << bit;
    };
    return partFrom(0, 0xFFFF) + partFrom(16, 0xFFFF) + partFrom(32, ~0U);
  } else if constexpr (Width == kWarp && std::is_integral_v<T>) {
    return groups::reduce(warp, own, groups::plus<T>());
  } else if constexpr (Width == kWarp && std::is_same_v<T, loops::Most>) {
    return {greatestOfLanes(own.value)};
  } else if constexpr (Width == kWarp && std::is_same_v<T, loops::Best<std::int64_t>>) {
    const std::int64_t high = greatestOfLanes(static_cast<int>(own.score >> 32));
    const std::int64_t score =
        high << 32 |
        greatestOfLanes(own.score >> 32 == high ? static_cast<unsigned>(own.score) : 0);
    return {score, ~greatestOfLanes(own.score == score ? ~own.index : INT_MIN)};
  } else {
#pragma unroll
    for (int distance = 1; distance < Width; distance *= 2)
      own = own + warp.shfl_xor(own, distance);
    return own;
  }
}

/// Over the lanes of a warp, up to and with this one.
template <class T, class Merge = Plus>
__device__ __forceinline__ T upToLane(T own, Merge merge = {}) {
  // A whole warp scans by shuffles, and leaves this alone.
  typename cub::WarpScan<T>::TempStorage unused;
  cub::WarpScan<T>(unused).InclusiveScan(own, own, merge);
  return own;
}

/// All threads of the block get it.
template <int Threads, class T>
__device__ T sumOfBlock(const T& own) {
  static_assert(std::has_single_bit(unsigned{Threads}));
  __shared__ cub::Uninitialized<T> ofWarps[Threads / kWarp];
  __shared__ cub::Uninitialized<T> total;
  const T ofWarp = sumOfLanes(own);
  if (threadIdx.x % kWarp == 0) ofWarps[threadIdx.x / kWarp].Alias() = ofWarp;
  __syncthreads();
  if (threadIdx.x < kWarp) {
    const T sum = sumOfLanes<Threads / kWarp>(ofWarps[threadIdx.x % (Threads / kWarp)].Alias());
    if (threadIdx.x == 0) total.Alias() = sum;
  }
  __syncthreads();
  return total.Alias();
}

/// Adds every lane's range to one in device memory.
__device__ inline void widenByWarp(FiniteRange* shared, FiniteRange own) {
  const FiniteRange ofWarp = sumOfLanes(own);
  if (threadIdx.x % kWarp != 0) return;
  atomicMax(&shared->invertedLowKey, ofWarp.invertedLowKey);
  atomicMax(&shared->highKey, ofWarp.highKey);
}

}  // namespace limen::cuda

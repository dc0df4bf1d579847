#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/warp/warp_scan.cuh>

#include "kernels/cuda/stream.cuh"
#include "kernels/rules/levels.hpp"

// Sums over threads, of anything that has a + whose order does not matter.

namespace limen::cuda {

namespace groups = cooperative_groups;

using Plus = ::cuda::std::plus<>;

/// Over `Width` neighbouring lanes, which all get it. The whole warp takes part, as finding out
/// who does would take longer than the sum.
template <int Width = kWarp, class T>
__device__ __forceinline__ T sumOfLanes(T own) {
  const auto warp = groups::tiled_partition<kWarp>(groups::this_thread_block());
  if constexpr (Width == kWarp) {
    return groups::reduce(warp, own, groups::plus<T>());
  } else {
#pragma unroll
    for (int distance = Width / 2; distance > 0; distance /= 2)
      own = own + warp.shfl_xor(own, distance);
    return own;
  }
}

__device__ __forceinline__ unsigned greatestOfLanes(unsigned own) {
  return groups::reduce(groups::tiled_partition<kWarp>(groups::this_thread_block()), own,
                        groups::greater<unsigned>());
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

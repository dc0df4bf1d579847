#pragma once

#include <cooperative_groups.h>
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/sums.cuh"
#include "kernels/rules/numbers.hpp"

namespace limen::cuda {

// The teams of loops/team.hpp: a few lanes, a block, or a whole grid.

constexpr int kTeamThreads = 512;

template <class ValueAt>
__device__ __forceinline__ auto sumOfShare(int first, int end, int step, ValueAt valueAt) {
  decltype(valueAt(0)) sum{};
#pragma unroll 4
  for (int i = first; i < end; i += step) sum = sum + valueAt(i);
  return sum;
}

/// Neighbouring lanes of a warp.
template <int Width>
struct Lanes {
  __device__ static bool leads() { return threadIdx.x % Width == 0; }

  template <class ValueAt>
  __device__ auto reduce(int count, ValueAt valueAt) const {
    return sumOfLanes<Width>(sumOfShare(threadIdx.x % Width, count, Width, valueAt));
  }
};

/// Where a block leaves a value for the others.
struct alignas(16) Letter {
  std::byte bytes[32];
};

class Team {
 public:
  /// This block by itself.
  Team() = default;
  /// All blocks, with two letters for each.
  __device__ explicit Team(Letter* letters)
      : block_(blockIdx.x), blocks_(gridDim.x), letters_(letters) {}

  __device__ bool leads() const { return rank() == 0; }
  __device__ static Team nearby() { return {}; }

  template <class Body>
  __device__ void forEach(int count, Body body) const {
    for (int i = rank(); i < count; i += size()) body(i);
    meet();
  }

  template <class Body>
  __device__ void forEachInGroups(int count, Body body) const {
    if (blocks_ > 1 && count <= blocks_) {
      Team block = nearby();
      if (block_ < count) body(block, block_);
    } else if (blocks_ > 1 || count * kWarp <= kTeamThreads) {
      inGroupsOf<kWarp>(count, body);
    } else {
      inGroupsOf<kWarp / 4>(count, body);
    }
    meet();
  }

  /// What is too long for a few lanes waits for their whole block.
  template <class Length, class Body>
  __device__ void forEachInGroups(int count, Length lengthOf, Body body) const {
    if (blocks_ == 1) return forEachInGroups(count, body);
    constexpr int kWidth = kWarp / 4;
    constexpr int kGroups = kTeamThreads / kWidth;
    __shared__ bool waits[kGroups];
    const Lanes<kWidth> lanes;
    Team block = nearby();
    for (int first = block_; first < count; first += kGroups * blocks_) {
      const int own = first + threadIdx.x / kWidth * blocks_;
      const bool isLong = own < count && lengthOf(own) > kTeamThreads / 2;
      if (own < count && !isLong) body(lanes, own);
      if (lanes.leads()) waits[threadIdx.x / kWidth] = isLong;
      if (__syncthreads_or(isLong) == 0) continue;
      for (int group = 0; group < kGroups; ++group) {
        if (waits[group]) body(block, first + group * blocks_);
      }
      __syncthreads();
    }
    meet();
  }

  template <class ValueAt>
  __device__ auto reduce(int count, ValueAt valueAt) {
    const auto own = sumOfBlock<kTeamThreads>(sumOfShare(rank(), count, size(), valueAt));
    return blocks_ == 1 ? own : sumOfBlock<kTeamThreads>(exchange(own));
  }

  template <class ValueAt, class Visit>
  __device__ auto accumulate(int count, ValueAt valueAt, Visit visit) {
    using T = decltype(valueAt(0));
    const int each = ceilDiv(count, size());
    const int first = min(rank() * each, count);
    const int end = min(first + each, count);
    T total;
    T sum = sumBefore(sumOfShare(first, end, 1, valueAt), total);
    if (blocks_ > 1) {
      const T beforeBlock = sumBefore(exchange(total), total);
      sum = sum + fromThread(block_, beforeBlock);
    }
    for (int i = first; i < end; ++i) visit(i, sum = sum + valueAt(i));
    meet();
    return total;
  }

 private:
  __device__ int rank() const { return block_ * kTeamThreads + threadIdx.x; }
  __device__ int size() const { return blocks_ * kTeamThreads; }
  __device__ void meet() const {
    blocks_ == 1 ? __syncthreads() : cooperative_groups::this_grid().sync();
  }

  template <int Width, class Body>
  __device__ void inGroupsOf(int count, Body body) const {
    const Lanes<Width> lanes;
    for (int i = threadIdx.x / Width * blocks_ + block_; i < count; i += size() / Width)
      body(lanes, i);
  }

  template <class T>
  __device__ static T fromThread(int thread, const T& value) {
    __shared__ cub::Uninitialized<T> shared;
    __syncthreads();
    if (threadIdx.x == thread) shared.Alias() = value;
    __syncthreads();
    return shared.Alias();
  }

  /// The team must meet before the next call.
  template <class T>
  __device__ static T sumBefore(T own, T& total) {
    using Scan = cub::BlockScan<T, kTeamThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage storage;
    Scan(storage).ExclusiveScan(own, own, T{}, Plus{}, total);
    return own;
  }

  /// Thread i gets the value of block i. The two sets of letters take turns, so that no block
  /// overwrites one that a slower block has yet to read.
  template <class T>
  __device__ T exchange(const T& ofBlock) {
    static_assert(sizeof(T) <= sizeof(Letter));
    T* values = reinterpret_cast<T*>(letters_ + (turn_ ^= 1) * blocks_);
    if (threadIdx.x == 0) values[block_] = ofBlock;
    meet();
    return threadIdx.x < blocks_ ? values[threadIdx.x] : T{};
  }

  int block_ = 0;
  int blocks_ = 1;
  Letter* letters_ = nullptr;
  int turn_ = 0;
};

template <class Body>
__global__ void __launch_bounds__(kTeamThreads) oneTeamKernel(Body body, Letter* letters) {
  awaitEarlierKernels();
  Team team(letters);
  body(team);
}

template <class Body>
__global__ void __launch_bounds__(kTeamThreads) teamsKernel(const __grid_constant__ Body body) {
  __shared__ cub::Uninitialized<typename Body::Scratch> scratch;
  awaitEarlierKernels();
  Team team;
  body(team, scratch.Alias(), blockIdx.x);
}

/// Calls `body(team)`, with as many threads as help with loops of `work` steps.
template <class Body>
void inOneTeam(Context context, std::int64_t work, const Body& body) {
  const std::int64_t blocks =
      std::min<std::int64_t>(ceilDiv<std::int64_t>(work, kTeamThreads),
                             std::min(context.stream.multiprocessors(), kTeamThreads));
  const auto letters = context.take<Letter>(2 * blocks);
  context.stream.launch(oneTeamKernel<Body>, {blocks, kTeamThreads, 0, blocks > 1}, body,
                        letters.get());
}

/// Calls `body(team, scratch, i)`, where each team has a `Body::Scratch` that is quick to reach.
template <class Body>
void inTeams(Context context, int count, const Body& body) {
  context.stream.launch(teamsKernel<Body>, {count, kTeamThreads}, body);
}

}  // namespace limen::cuda

#pragma once

#include <cooperative_groups.h>
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/sums.cuh"
#include "kernels/rules/numbers.hpp"

namespace limen::cuda {

// The teams of loops/team.hpp: a few lanes, a block, or a whole grid.

using loops::kTeamThreads;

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
  /// These only keep the rest of their warp company.
  bool isSpare = false;

  __device__ bool leads() const { return rank() == 0 && !isSpare; }
  __device__ static int rank() { return threadIdx.x % Width; }
  __device__ static int size() { return Width; }

  template <class T>
  __device__ static T sum(const T& own) {
    return sumOfLanes<Width>(own);
  }

  template <class ValueAt>
  __device__ auto reduce(int count, ValueAt valueAt) const {
    return sum(sumOfShare(rank(), count, Width, valueAt));
  }
};

/// Where a block leaves a value for the others.
struct alignas(16) Letter {
  std::byte bytes[32];
};

template <int Threads>
class Team {
 public:
  /// This block by itself.
  Team() = default;
  /// All blocks, with two letters for each.
  __device__ explicit Team(Letter* letters)
      : block_(blockIdx.x), blocks_(gridDim.x), letters_(letters) {}

  __device__ bool leads() const { return rank() == 0; }
  __device__ int rank() const { return block_ * Threads + threadIdx.x; }
  __device__ int size() const { return blocks_ * Threads; }
  __device__ static Team nearby() { return {}; }
  __device__ static Lanes<kWarp> nearest() { return {}; }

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
      meet();
    } else if (blocks_ > 1 || count * kWarp <= Threads) {
      inGroupsOf<kWarp>(count, body);
    } else {
      inGroupsOf<kWarp / 8>(count, body);
    }
  }

  template <int Width, class Body>
  __device__ void inGroupsOf(int count, Body body) const {
    constexpr int kPerWarp = kWarp / Width;
#pragma unroll 1
    for (int first = (threadIdx.x / kWarp * blocks_ + block_) * kPerWarp; first < count;
         first += size() / Width) {
      const int i = first + threadIdx.x % kWarp / Width;
      const Lanes<Width> lanes{i >= count};
      body(lanes, min(i, count - 1));
    }
    meet();
  }

  template <class T>
  __device__ T sum(const T& own) {
    const T ofBlock = sumOfBlock<Threads>(own);
    return blocks_ == 1 ? ofBlock : sumOfBlock<Threads>(exchange(ofBlock));
  }

  template <class ValueAt>
  __device__ auto reduce(int count, ValueAt valueAt) {
    return sum(sumOfShare(rank(), count, size(), valueAt));
  }

  template <class ValueAt, class Visit>
  __device__ auto accumulate(int count, ValueAt valueAt, Visit visit) {
    using T = decltype(valueAt(0));
    const int each = ceilDiv<unsigned>(count, size());
    const int first = min(rank() * each, count);
    const int end = min(first + each, count);
    // Most threads have no more than this one.
    const T head = first < end ? valueAt(first) : T{};
    T total;
    T sum = sumBefore(head + sumOfShare(first + 1, end, 1, valueAt), total);
    if (blocks_ > 1) {
      const T beforeBlock = sumBefore(exchange(total), total);
      sum = sum + fromThread(block_, beforeBlock);
    }
#pragma unroll 1
    for (int i = first; i < end; ++i) {
      const T own = i == first ? head : valueAt(i);
      visit(i, sum = sum + own, own);
    }
    meet();
    return total;
  }

 private:
  __device__ void meet() const {
    blocks_ == 1 ? __syncthreads() : cooperative_groups::this_grid().sync();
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
    using Scan = cub::BlockScan<T, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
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
__global__ void __launch_bounds__(kTeamThreads, 1) oneTeamKernel(Body body, Letter* letters) {
  awaitEarlierKernels();
  Team<kTeamThreads> team(letters);
  body(team);
}

template <class Body>
__global__ void __launch_bounds__(Body::kThreads, 1)
    teamsKernel(const __grid_constant__ Body body) {
  __shared__ cub::Uninitialized<typename Body::Scratch> scratch;
  awaitEarlierKernels();
  Team<Body::kThreads> team;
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

/// Calls `body(team, scratch, i)`, where each team has `Body::kThreads`, and a `Body::Scratch` that
/// is quick to reach.
template <class Body>
void inTeams(Context context, int count, const Body& body) {
  context.stream.launch(teamsKernel<Body>, {count, Body::kThreads}, body);
}

}  // namespace limen::cuda

#pragma once

#include "kernels/cuda/octets.cuh"
#include "kernels/cuda/sums.cuh"

// What the threads of a block that lies along a row tell each other.

namespace limen::cuda {

/// Enough for a row of 4096 and the widest margins.
constexpr int kMostSlideThreads = 640;

/// A word for each column of a block, of which a thread has eight. Left of the block they are 0.
struct SharedRow {
  /// A thread's columns come from those of two others.
  static constexpr int kZeros = 2;

  std::uint32_t words[kOctet][kZeros + kMostSlideThreads];

  __device__ void writeZeros() {
    if (threadIdx.x < kOctet * kZeros) words[threadIdx.x / kZeros][threadIdx.x % kZeros] = 0;
  }

  __device__ void set(int i, std::uint32_t word) { words[i][kZeros + threadIdx.x] = word; }

  /// A number of columns to the left.
  struct Lag {
    int threads;
    int bytes[kOctet];

    explicit Lag(int columns) : threads(ceilDiv(columns, kOctet)) {
      for (int i = 0; i < kOctet; ++i) {
        const int column = threads * kOctet - columns + i;
        bytes[i] = column % kOctet * sizeof(words[0]) + column / kOctet * sizeof(words[0][0]);
      }
    }
  };

  __device__ std::uint32_t at(int i, const Lag& lag) const {
    const auto* first = words[0] + max(kZeros + static_cast<int>(threadIdx.x) - lag.threads, 0);
    return *reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(first) +
                                                   lag.bytes[i]);
  }
};

/// Sums over the threads of a block that come before each.
template <class Sums>
struct EarlierThreads {
  using Limbs = Sums::Limbs;

  Limbs ofWarps[kWarp];

  /// Gives those of the thread's warp, for `finish` after a barrier.
  __device__ Limbs begin(const Sums& own) {
    const Limbs limbs = own.limbs();
    Limbs total;
    Limbs earlier;
#pragma unroll
    for (int i = 0; i < Sums::kLimbs; ++i) {
      total.words[i] = upToLane(limbs.words[i]);
      earlier.words[i] = total.words[i] - limbs.words[i];
    }
    if (threadIdx.x % kWarp == kWarp - 1) ofWarps[threadIdx.x / kWarp] = total;
    return earlier;
  }

  __device__ Sums finish(Limbs earlier) const {
    const unsigned lane = threadIdx.x % kWarp;
    const Limbs ofWarp = ofWarps[lane];
#pragma unroll
    for (int i = 0; i < Sums::kLimbs; ++i)
      earlier.words[i] += sumOfLanes(lane < threadIdx.x / kWarp ? ofWarp.words[i] : 0);
    return Sums::of(earlier);
  }
};

}  // namespace limen::cuda

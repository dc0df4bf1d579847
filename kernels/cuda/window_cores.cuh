#pragma once

#include "kernels/cuda/packed_max.cuh"

namespace limen::cuda {

/// A thread has a group of neighbouring windows, which share a core: some whole groups of pixels,
/// and the start of another. `Lanes` threads side by side have lines of their own.
template <class Entry, int Lanes, int MostGroups>
struct WindowCores {
  Entry wholes[2][MostGroups * Lanes];
  Entry starts[MostGroups * Lanes];

  __device__ static int groups() { return blockDim.x / Lanes; }
  __device__ static int own() { return threadIdx.x / Lanes; }
  __device__ static int lane() { return threadIdx.x % Lanes; }

  __device__ void note(int group, Entry whole, Entry start) {
    wholes[0][at(group)] = whole;
    starts[at(group)] = start;
  }

  /// The whole block calls it, once it has noted its own groups and `apart` more.
  template <class Greater>
  __device__ Entry greatest(int apart, Greater greater) {
    int current = 0;
    int span = 1;
    const auto greatestOf = [&](int first, int count) {
      const auto part = [&](int i) {
        return wholes[current][at(first + min(i * span, count - span))];
      };
      return greater(greater(part(0), part(1)), greater(part(2), part(3)));
    };
    __syncthreads();
    // Each step makes an entry stand for up to four times as many groups.
    for (; 4 * span < apart - 1; span *= 4, current ^= 1) {
#pragma unroll 1
      for (int group = own(); group + 4 * span <= groups() + apart; group += groups())
        wholes[current ^ 1][at(group)] = greatestOf(group, 4 * span);
      __syncthreads();
    }
    const Entry start = starts[at(own() + apart)];
    return apart > 1 ? greater(start, greatestOf(own() + 1, apart - 1)) : start;
  }

 private:
  __device__ static int at(int group) { return group * Lanes + lane(); }
};

}  // namespace limen::cuda

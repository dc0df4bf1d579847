#pragma once

#include "kernels/cuda/octets.cuh"
#include "kernels/cuda/sums.cuh"
#include "kernels/loops/blocks.hpp"

namespace limen::cuda {

template <class Sum, int N>
using SumBlock = loops::Block<Sum, N>;

/// Running totals over the columns of a block of threads, eight columns to a thread.
template <class Sums, int MostThreads>
struct RowTotals {
  using Word = Sums::Word;
  /// A column's words lie side by side, so that one access gets all.
  using Total = SumBlock<Word, Sums::kWords>;
  using Columns = SumBlock<typename Sums::Column, kOctet>[Sums::kPlanes];

  Total before[kOctet][MostThreads + 1];
  Total ofWarps[MostThreads / kWarp];

  /// The whole block calls it.
  __device__ __forceinline__ void set(const Columns& columns) {
    const unsigned lane = threadIdx.x % kWarp;
    const unsigned warp = threadIdx.x / kWarp;
    const auto wordAt = [&](int word, int i) {
      return Sums::wordOf(word, columns[0][i], columns[Sums::kPlanes - 1][i]);
    };
    Total own;
    own.fill([&](int word) {
      Word sum = 0;
#pragma unroll
      for (int i = 0; i < kOctet; ++i) sum += wordAt(word, i);
      return sum;
    });
    Total total;
    total.fill([&](int word) { return upToLane(own[word]); });
    if (lane == kWarp - 1) ofWarps[warp] = total;
    __syncthreads();
    const Total earlier = lane < warp ? ofWarps[lane] : Total{};
    total.fill([&](int word) { return total[word] - own[word] + sumOfLanes(earlier[word]); });
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      before[i][threadIdx.x] = total;
      total.fill([&](int word) { return total[word] + wordAt(word, i); });
    }
    __syncthreads();
  }

  /// Where, from a thread's own, the totals lie that bound the windows around its columns.
  struct Bounds {
    int left[kOctet], right[kOctet];

    explicit Bounds(int radius) {
      const auto at = [](int column) -> int {
        return ((column & (kOctet - 1)) * (MostThreads + 1) + (column >> 3)) * sizeof(Total);
      };
      for (int i = 0; i < kOctet; ++i) {
        left[i] = at(i - radius);
        right[i] = at(i + radius + 1);
      }
    }
  };

  __device__ __forceinline__ Total window(int i, const Bounds& bounds) const {
    const auto* own = reinterpret_cast<const char*>(before[0] + threadIdx.x);
    const auto at = [own](int bytes) { return *reinterpret_cast<const Total*>(own + bytes); };
    Total window = at(bounds.right[i]);
    window.fill([&, left = at(bounds.left[i])](int word) { return window[word] - left[word]; });
    return window;
  }
};

}  // namespace limen::cuda

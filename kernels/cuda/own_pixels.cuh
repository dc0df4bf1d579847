#pragma once

#include "kernels/cuda/bit_plane.cuh"
#include "kernels/cuda/octets.cuh"
#include "kernels/loops/blocks.hpp"

// How blocks share out the pixels of an image that they count.

namespace limen::cuda {

/// The pixels of a gray image.
template <class T>
struct StoredPixels {
  using Loaded = loops::Block<T, kOctet>;
  static constexpr int kLoadsInFlight = sizeof(T) == 1 ? 4 : 2;

  ImageView gray;

  __device__ Loaded load(int x, int y) const {
    return *reinterpret_cast<const Loaded*>(gray.row<T>(y) + x);
  }
  __device__ Loaded values(const Loaded& loaded, int /*x*/, int /*y*/) const { return loaded; }
};

/// Calls `visit(value)` for this block's share of the pixels. The view may start at any pixel, so
/// it is read in aligned octets, and what lies outside it is skipped.
template <class T, template <class> class Pixels, class Visit>
__device__ __forceinline__ void forOwnPixels(const Pixels<T>& pixels, int block, int blocks,
                                             Visit visit) {
  constexpr int kLoads = Pixels<T>::kLoadsInFlight;
  const ImageView& gray = pixels.gray;
  const int skipped = reinterpret_cast<std::uintptr_t>(gray.data) / sizeof(T) % kOctet;
  const unsigned perRow = ceilDiv(gray.width + skipped, kOctet);
  // Neighbouring rows have much the same values, and so fill fewer bins.
  const unsigned share = roundUp<unsigned>(ceilDiv<unsigned>(perRow * gray.height, blocks), kWarp);
  const unsigned octets = min(perRow * gray.height, (block + 1) * share);
  const unsigned step = blockDim.x;
  unsigned first = block * share + threadIdx.x;
  unsigned column = first % perRow;
  for (int row = first / perRow; first < octets; first += kLoads * step) {
    typename Pixels<T>::Loaded loaded[kLoads];
    int2 places[kLoads];
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      places[load] = make_int2(column * kOctet, min(row, gray.height - 1));
      column += step % perRow;
      row += step / perRow + (column >= perRow ? 1 : 0);
      column -= column >= perRow ? perRow : 0;
      loaded[load] = pixels.load(places[load].x - skipped, places[load].y);
    }
#pragma unroll
    for (int load = 0; load < kLoads; ++load) {
      if (first + load * step >= octets) break;
      const auto [x, y] = places[load];
      const auto values = pixels.values(loaded[load], x, y);
      if (x >= skipped && x + kOctet <= gray.width + skipped) {
#pragma unroll
        for (int i = 0; i < kOctet; ++i) visit(values[i]);
        continue;
      }
      const unsigned inside = insideBits(x, gray.width + skipped) & ~insideBits(x, skipped);
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        if ((inside >> i & 1) != 0) visit(values[i]);
      }
    }
  }
}

}  // namespace limen::cuda

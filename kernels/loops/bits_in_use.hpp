#pragma once

#include "kernels/loops/atomics.hpp"
#include "kernels/loops/blocks.hpp"

namespace limen::loops {

/// Gathers the bits that are set in any pixel of a uint16 image, a few rows at a time.
template <int N>
struct GatherBits {
  static constexpr int kRows = 8;

  ImageView image;
  std::uint32_t* bits;

  LIMEN_HD void operator()(int block, int band) const {
    const int inside = image.width - block * N;
    std::uint16_t own = 0;
    LIMEN_FLAT
    for (int row = 0; row < kRows; ++row) {
      Loaded<std::uint16_t, N> pixels =
          blockAt<std::uint16_t, N>(image, block, std::min(band * kRows + row, image.height - 1));
      LIMEN_LANES
      for (int i = 0; i < N; ++i) own |= pixels[i] & (i < inside ? UINT16_MAX : 0);
    }
    if ((own & ~sharedRead(*bits)) != 0) sharedOr(*bits, own);
  }
};

}  // namespace limen::loops

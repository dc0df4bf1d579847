#pragma once

#include "kernels/loops/blocks.hpp"

namespace limen::loops {

/// Gives each pixel its label's value. Most blocks have one label, and need one look-up.
/// Labelling leaves 0 in the padding of a last block, so no look-up misses the table.
struct Paint {
  static constexpr int kN = 16;

  ImageView labels, out;
  const std::uint8_t* values;

  LIMEN_HD void operator()(int block, int y) const {
    Loaded<std::int32_t, kN> own = blockAt<std::int32_t, kN>(labels, block, y);
    readAhead(&blockAt<std::int32_t, kN>(labels, block, y));
    std::int32_t unlike = 0;
    LIMEN_LANES
    for (int i = 0; i < kN; ++i) unlike |= own[i] ^ own[0];
    auto& to = blockAt<std::uint8_t, kN>(out, block, y);
    unlike == 0 ? to.fill([value = values[own[0]]](int /*i*/) { return value; })
                : to.fill([&, values = values](int i) { return values[own[i]]; });
  }
};

}  // namespace limen::loops

#pragma once

#include "core/files/atomic_file.hpp"
#include "core/files/write_image.hpp"

namespace limen {

// Both go row by row, so that a large image needs no second copy. They throw FileError.

void writePng(const Output& output, AtomicFile& file);
void writeTiff(const Output& output, AtomicFile& file);

/// One bit for each pixel, from the highest down, set where it is not 0.
inline void packBits(const std::uint8_t* pixels, int count, std::uint8_t* bits) {
  for (int x = 0; x < count; x += 8) {
    unsigned eight = 0;
    for (int i = 0; i < 8; ++i) eight = eight << 1 | (pixels[x + i] != 0 ? 1 : 0);
    *bits++ = static_cast<std::uint8_t>(eight & 0xFF00 >> std::min(count - x, 8));
  }
}

}  // namespace limen

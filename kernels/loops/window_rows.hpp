#pragma once

#include "kernels/loops/blocks.hpp"

namespace limen::loops {

/// The rows of the windows around a block, and around those below it up to `Height`. Beside the
/// image's edges they are copies, which repeat those.
template <class T, int N, int MostRadius, int Height = 1>
struct WindowRows {
  using Copies = T[2 * MostRadius + Height][N + 2 * MostRadius];

  const T* first;
  std::ptrdiff_t step;

  LIMEN_HD WindowRows(const ImageView& image, int block, int y, int radius, Copies& copies) {
    const int left = block * N - radius;
    const int length = N + 2 * radius;
    if (left >= 0 && left + length <= image.width && y >= radius &&
        y + radius + Height <= image.height) {
      first = image.row<T>(y - radius) + left;
      step = image.row<T>(1) - image.row<T>(0);
      return;
    }
    first = copies[0];
    step = N + 2 * MostRadius;
    const int start = std::min(std::max(-left, 0), length);
    const int end = std::min(std::max(image.width - left, start), length);
    for (int row = 0; row < 2 * radius + Height; ++row) {
      const T* pixels = image.row<T>(replicate(y + row - radius, image.height));
      for (int i = 0; i < start; ++i) copies[row][i] = pixels[0];
      for (int i = start; i < end; ++i) copies[row][i] = pixels[left + i];
      for (int i = end; i < length; ++i) copies[row][i] = pixels[image.width - 1];
    }
  }

  /// For windows of the greatest radius. Each pixel is converted once, and not once for each
  /// window.
  template <class Convert>
  LIMEN_HD WindowRows converted(Convert convert, Copies& to) const {
    LIMEN_UNROLL
    for (int row = 0; row < 2 * MostRadius + Height; ++row) {
      LIMEN_LANES
      for (int i = 0; i < N + 2 * MostRadius; ++i) to[row][i] = convert((*this)[row][i]);
    }
    WindowRows rows = *this;
    rows.first = to[0];
    rows.step = N + 2 * MostRadius;
    return rows;
  }

  LIMEN_HD const T* operator[](int row) const { return first + row * step; }
};

}  // namespace limen::loops

#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/image.hpp"

namespace limen::cpu {

/// One bit a pixel, lowest bit first, with zero words either side of each row.
class BitPlane {
 public:
  BitPlane(BufferPool& pool, Size size)
      : words_(size.paddedWidth() / kBlockPixels),
        stride_(roundUp(words_, kVector) + 2 * kVector),
        storage_(pool.take((size.height + 1) * stride_ * sizeof(std::uint64_t))) {
    std::fill_n(row(-1) - kVector, stride_, 0);
  }

  int words() const { return words_; }
  std::ptrdiff_t stride() const { return stride_; }
  /// Row -1 is all zero.
  std::uint64_t* row(int y) const {
    return static_cast<std::uint64_t*>(storage_.get()) + (y + 1) * stride_ + kVector;
  }

  /// The row with its margins zeroed, for the caller to fill.
  std::uint64_t* startRow(int y) const {
    std::uint64_t* words = row(y);
    words[-1] = 0;
    std::fill(words + words_, words + stride_ - kVector, 0);
    return words;
  }

 private:
  static constexpr int kVector = 8;

  int words_;
  std::ptrdiff_t stride_;
  Buffer storage_;
};

}  // namespace limen::cpu

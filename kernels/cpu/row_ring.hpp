#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "kernels/buffer_pool.hpp"
#include "kernels/cpu/rows.hpp"

namespace limen::cpu {

/// The last few rows of a stage, with margins. Small enough to stay in the cache.
template <class T>
class RowRing {
 public:
  RowRing(BufferPool& pool, int rows, int width)
      : rows_(rows),
        stride_(roundUp(width, kBlockPixels) + kRowMargin + kStagger),
        storage_(pool.take((rows_ * stride_ + kRowMargin) * sizeof(T))) {}

  /// Row y shares its place with row y + rows. From row -1 on.
  T* operator[](int y) const {
    return static_cast<T*>(storage_.get()) + kRowMargin + (y + rows_) % rows_ * stride_;
  }

 private:
  // Rows a power of two apart would compete for the same cache sets.
  static constexpr int kStagger = 64 / sizeof(T);

  int rows_;
  std::ptrdiff_t stride_;
  Buffer storage_;
};

}  // namespace limen::cpu

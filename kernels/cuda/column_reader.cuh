#pragma once

#include "kernels/loops/blocks.hpp"

namespace limen::cuda {

/// N columns from `x` on. Above and below the image, its edge is repeated.
template <class T, int N>
class ColumnReader {
 public:
  __device__ ColumnReader(const ImageView& image, int x) : columns_(image) {
    columns_.data += x * sizeof(T);
    // Otherwise the compiler adds the column again for each row.
    asm("" : "+l"(columns_.data));
    __builtin_assume(__isGlobal(columns_.data));
  }

  __device__ loops::Block<T, N> operator()(int y) const {
    return loops::blockAt<T, N>(columns_, 0, max(min(y, columns_.height - 1), 0));
  }

 private:
  ImageView columns_;
};

}  // namespace limen::cuda

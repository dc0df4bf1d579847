#pragma once

#include "kernels/buffer_pool.hpp"
#include "kernels/cpu/workers.hpp"

namespace limen::cpu {

/// What the back end lends to an algorithm: its threads, and memory for scratch.
struct Context {
  static constexpr int kBlock = kBlockPixels;
  /// For loops that keep several values for each pixel.
  static constexpr int kWideBlock = kBlockPixels;

  Workers& workers;
  BufferPool& pool;

  template <class Body>
  void forEach(Size size, const Body& body) const {
    workers.forEach(size, body);
  }
};

}  // namespace limen::cpu

#pragma once

#include "kernels/buffer_pool.hpp"
#include "kernels/cpu/workers.hpp"

namespace limen::cpu {

/// What the back end lends to an algorithm: its threads, and memory for scratch.
struct Context {
  Workers& workers;
  BufferPool& pool;
};

}  // namespace limen::cpu

#pragma once

#include <cstddef>

/// Marks a function that both back ends compile, so that its logic is written once.
#ifdef __CUDACC__
#define LIMEN_HD __host__ __device__ __forceinline__
/// Goes before a LIMEN_HD template whose callback may exist on one side only.
#define LIMEN_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define LIMEN_HD inline
#define LIMEN_EITHER_SIDE
#endif

/// Loops over arrays that live in GPU registers must be unrolled, or the arrays spill to memory.
#ifdef __CUDA_ARCH__
#define LIMEN_UNROLL _Pragma("unroll")
#else
#define LIMEN_UNROLL
#endif

/// Goes before a loop over the pixels of a block: registers on a GPU, and vector lanes on a CPU.
#if defined(__CUDACC__) || defined(__clang__)
#define LIMEN_LANES LIMEN_UNROLL
#else
#define LIMEN_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

/// Loops inside those over lanes must be unrolled on both sides.
#ifdef __CUDACC__
#define LIMEN_FLAT LIMEN_UNROLL
#else
#define LIMEN_FLAT _Pragma("GCC unroll 256")
#endif

/// Goes before a loop that runs too seldom on a GPU to be worth more code.
#ifdef __CUDA_ARCH__
#define LIMEN_ROLLED _Pragma("unroll 1")
#else
#define LIMEN_ROLLED
#endif

namespace limen {

/// Asks for memory that a loop will soon reach. A CPU's own guess stops at the end of each page.
[[gnu::always_inline]] LIMEN_HD void readAhead([[maybe_unused]] const void* place,
                                               [[maybe_unused]] std::ptrdiff_t bytes = 2048) {
#ifndef __CUDA_ARCH__
  __builtin_prefetch(static_cast<const char*>(place) + bytes);
#endif
}

template <class T>
LIMEN_HD constexpr T ceilDiv(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
LIMEN_HD constexpr T roundUp(T value, T multiple) {
  return ceilDiv(value, multiple) * multiple;
}

}  // namespace limen

#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/image.hpp"

namespace limen::cpu {

enum class VectorWidth : std::uint8_t { Baseline, Avx2, Avx512 };

/// That of the instruction set which Highway has chosen.
VectorWidth vectorWidth();

template <class Work>
[[gnu::flatten]] void withBaseline(const Work& work) {
  work();
}

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,bmi,bmi2,fma"), gnu::flatten]] void withAvx2(const Work& work) {
  work();
}

template <class Work>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,fma"), gnu::flatten]] void withAvx512(
    const Work& work) {
  work();
}
#endif

/// Calls a copy of `work` in which the compiler has vectorised the plain loops for this processor.
template <class Work>
void vectorised(const Work& work) {
#ifdef __x86_64__
  const VectorWidth width = vectorWidth();
  if (width == VectorWidth::Avx512) return withAvx512(work);
  if (width == VectorWidth::Avx2) return withAvx2(work);
#endif
  withBaseline(work);
}

/// Asks for a block of a row. A CPU's own guess does not jump from row to row.
template <class T>
[[gnu::always_inline]] inline void readBlockAhead(const T* block) {
  constexpr int kPerLine = 64 / sizeof(T);
  for (int i = 0; i < kBlockPixels; i += kPerLine) __builtin_prefetch(block + i, 0, 2);
}

/// Calls `body(x)` for a whole number of blocks, as vectors, and asks for the rows that come next.
template <class Body, class... T>
void forLanes(int count, Body body, const T*... nextRows) {
  for (int block = 0; block < count; block += kBlockPixels) {
    (readBlockAhead(nextRows + block), ...);
    LIMEN_LANES
    for (int i = 0; i < kBlockPixels; ++i) body(std::ptrdiff_t{block} + i);
  }
}

}  // namespace limen::cpu

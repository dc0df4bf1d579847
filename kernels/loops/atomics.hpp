#pragma once

#include <atomic>
#include <cstdint>

#include "kernels/host_device.hpp"

// For words that other threads of a loop use too. They promise no order.

namespace limen::loops {

template <class Word>
LIMEN_HD Word sharedRead(Word& word) {
#ifdef __CUDA_ARCH__
  return static_cast<volatile Word&>(word);
#else
  return std::atomic_ref(word).load(std::memory_order_relaxed);
#endif
}

LIMEN_HD void sharedWrite(std::uint32_t& word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  static_cast<volatile std::uint32_t&>(word) = value;
#else
  std::atomic_ref(word).store(value, std::memory_order_relaxed);
#endif
}

/// Returns what it was before.
LIMEN_HD std::uint32_t sharedAdd(std::uint32_t& word, std::uint32_t amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&word, amount);
#else
  return std::atomic_ref(word).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Writes the value if the word is 0. Returns what it was before.
LIMEN_HD std::uint64_t sharedClaim(std::uint64_t& word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<unsigned long long*>(&word), 0, value);
#else
  std::uint64_t before = 0;
  std::atomic_ref(word).compare_exchange_strong(before, value, std::memory_order_relaxed);
  return before;
#endif
}

LIMEN_HD void sharedRaise(std::uint64_t& word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<unsigned long long*>(&word), value);
#else
  const std::atomic_ref shared(word);
  std::uint64_t known = shared.load(std::memory_order_relaxed);
  while (known < value && !shared.compare_exchange_weak(known, value, std::memory_order_relaxed)) {
  }
#endif
}

}  // namespace limen::loops

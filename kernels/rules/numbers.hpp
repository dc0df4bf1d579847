#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "kernels/host_device.hpp"

namespace limen {

constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class To, class From>
LIMEN_HD To bitCast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// CPUs and GPUs give NaN different bit patterns, so every stored float passes through here.
template <class T>
LIMEN_HD T canonical(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return kNaN;
  }
  return value;
}

/// An integer that sorts as the float does, for atomics and bisection.
LIMEN_HD std::uint32_t orderedKey(float value) {
  const auto bits = bitCast<std::uint32_t>(value);
  return (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
}

LIMEN_HD float fromOrderedKey(std::uint32_t key) {
  return bitCast<float>((key >> 31) != 0 ? key & 0x7FFFFFFFU : ~key);
}

/// The index of the lowest set bit, which must exist.
LIMEN_HD int lowestBit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(word)) - 1;
#else
  return __builtin_ctz(word);
#endif
}

/// A square root to about six digits.
LIMEN_HD float roughRoot(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

/// For values from 0 to 2^22. Two additions are cheaper on a GPU than a conversion.
LIMEN_HD float nearestWhole(float value) { return (value + 0x1p23F) - 0x1p23F; }

/// Mirrors an index into [0, size) without repeating the edge, as often as it takes.
LIMEN_HD int reflect(int index, int size) {
  if (size == 1) return 0;
  while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

LIMEN_HD int replicate(int index, int size) {
  if (index < 0) return 0;
  return index < size ? index : size - 1;
}

}  // namespace limen

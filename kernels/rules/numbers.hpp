#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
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

/// By value, which suits vectors better than std::max. Neither is NaN.
template <class T>
LIMEN_HD T greater(T a, std::type_identity_t<T> b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) return fmaxf(a, b);
#endif
  return a < b ? b : a;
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

/// -1 for zero.
LIMEN_HD int highestBit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(word));
#else
  return 31 - std::countl_zero(word);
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

/// The rounded square root of a whole number. A GPU's own has a branch for other numbers.
LIMEN_HD float rootOfWhole(float value) {
#ifdef __CUDA_ARCH__
  float inverse = fmaxf(value, 1);
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(inverse));
  const float rough = value * inverse;
  return fmaf(fmaf(-rough, rough, value), inverse / 2, rough);
#else
  return std::sqrt(value);
#endif
}

/// The rounded quotient by a whole number from 1 to 2^32. A GPU's own has a branch for others.
LIMEN_HD double overWhole(double value, double whole) {
#ifdef __CUDA_ARCH__
  double inverse;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(whole));
  const double error = fma(-whole, inverse, 1);
  inverse = fma(inverse, fma(error, error, error), inverse);
  const double rough = value * inverse;
  return fma(fma(-whole, rough, value), inverse, rough);
#else
  return value / whole;
#endif
}

/// Of a positive, normal number. The libraries of CPUs and GPUs round theirs differently.
LIMEN_HD double logarithm(double value) {
  constexpr std::uint64_t kRootOfHalf = 0x3FE6A09E667F3BCD;
  const auto bits = bitCast<std::uint64_t>(value);
  const std::int64_t exponent = static_cast<std::int64_t>(bits - kRootOfHalf) >> 52;
  const auto nearOne = bitCast<double>(bits - (static_cast<std::uint64_t>(exponent) << 52));
  // The series of the inverse hyperbolic tangent.
  const double ratio = (nearOne - 1) / (nearOne + 1);
  double series = 0;
  LIMEN_FLAT
  for (int power = 19; power > 0; power -= 2) series = series * (ratio * ratio) + 2.0 / power;
  return static_cast<double>(exponent) * std::numbers::ln2 + series * ratio;
}

/// A pixel's value. For the narrow types, an addition is cheaper on a GPU than a conversion.
template <class T>
LIMEN_HD float floatOf(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) < 4) return __uint_as_float(0x4B000000U | value) - 0x1p23F;
#endif
  return value;
}

/// Below 2^31, as signed words convert more quickly.
LIMEN_HD double doubleOf(std::uint32_t whole) { return static_cast<int>(whole); }

/// Below 2^52. Before AVX-512, vectors have no conversion for these.
LIMEN_HD double doubleOf(std::uint64_t whole) {
  return bitCast<double>(bitCast<std::uint64_t>(0x1p52) | whole) - 0x1p52;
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

#include "kernels/cpu/rows.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernels/rules/hysteresis.hpp"
#include "kernels/rules/thinning.hpp"

// Highway includes this file once for each instruction set, and with it the files in simd/.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace limen::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// clang-format off
#include "kernels/cpu/simd/lanes.inl"
#include "kernels/cpu/simd/gray.inl"
#include "kernels/cpu/simd/blur.inl"
#include "kernels/cpu/simd/gradient.inl"
#include "kernels/cpu/simd/thinning.inl"
#include "kernels/cpu/simd/masks.inl"
#include "kernels/cpu/simd/sums.inl"
#include "kernels/cpu/simd/extremes.inl"
// clang-format on

template <class T>
PixelRows<T> pixelRows() {
  return {grayRow<T>,
          blurRow<T>,
          gradientRow<T>,
          thinRow<T>,
          thinToBitsRow<T>,
          ridgesToBitsRow<T>,
          ridgeBinsRow<MagnitudeOf<T>>,
          maskRow<T>};
}

template <class T>
GroupRows<T> groupRows() {
  return {groupEndsRow<T>, joinGroupsRow<T>};
}

const Rows* rowsOfTarget() {
  static const Rows kRows{
      hwy::TargetName(HWY_TARGET),
      static_cast<VectorWidth>(kLanes<std::uint8_t> / 32),
      grayAndCountRow,
      {pixelRows<std::uint8_t>(), pixelRows<std::uint16_t>(), pixelRows<float>()},
      {spreadRow, bitsToBytesRow, bytesToBitsRow, paintRow},
      {{totalsRow<WindowSums<std::uint8_t, false>>},
       {totalsRow<WindowSums<std::uint8_t, true>>},
       {totalsRow<WindowSums<std::uint16_t, false>>},
       {totalsRow<WindowSums<std::uint16_t, true>>}},
      {groupRows<std::uint8_t>(), groupRows<std::uint16_t>(), groupRows<std::uint32_t>()}};
  return &kRows;
}

}  // namespace limen::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen::cpu {

HWY_EXPORT(rowsOfTarget);

const Rows& simdRows() { return *HWY_DYNAMIC_DISPATCH(rowsOfTarget)(); }

VectorWidth vectorWidth() { return simdRows().width; }

}  // namespace limen::cpu
#endif

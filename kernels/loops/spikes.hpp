#pragma once

#include "kernels/loops/window_rows.hpp"

namespace limen::loops {

/// Moves a pixel into the range of its neighbours, if it lies more than `sharpness` times that
/// range outside it. NaN is passed over, and among numbers becomes the middle of their range.
template <class T, int N>
struct RemoveSpikes {
  ImageView in, out;
  float sharpness;

  LIMEN_HD void operator()(int block, int y) const {
    typename WindowRows<T, N, 1>::Copies copies;
    const WindowRows<T, N, 1> window(in, block, y, 1, copies);
    readAhead(window[2] + in.width);
    // Repeating the edge would make a pixel there its own neighbour, so it is mirrored.
    const T* rows[]{window[y > 0 ? 0 : 2], window[1], window[y + 1 < in.height ? 2 : 0]};
    const auto firstLane = static_cast<T>(block == 0 ? 0 : N);
    const auto lastLane = static_cast<T>(std::clamp(in.width - 1 - block * N, 0, N));
    blockAt<T, N>(out, block, y).fill([&, sharpness = sharpness](int lane) {
      const T before = rows[1][lane];
      const T value = rows[1][lane + 1];
      const T after = rows[1][lane + 2];
      Span span;
      span.add(either(static_cast<T>(lane) == firstLane, after, before));
      span.add(either(static_cast<T>(lane) == lastLane, before, after));
      LIMEN_FLAT
      for (int i = 0; i < 6; ++i) span.add(rows[i / 3 * 2][lane + i % 3]);
      const T raised = either(value < span.low, span.low, value);
      const T nearest = either(span.high < raised, span.high, raised);
      const bool isSpike = apart(value, nearest) > sharpness * apart(span.low, span.high);
      T kept = value;
      if constexpr (kIsReal) {
        const T mended = either(span.missing <= kMostMissing, span.low / 2 + span.high / 2, kNaN);
        kept = either(std::isnan(value), canonical(mended), value);
      }
      return either(isSpike, nearest, kept);
    });
  }

 private:
  static constexpr bool kIsReal = std::is_floating_point_v<T>;
  /// With more, a NaN belongs to a region that has no data.
  static constexpr int kMostMissing = 2;

  struct Span {
    T low = std::numeric_limits<T>::max();
    T high = std::numeric_limits<T>::lowest();
    int missing = 0;

    LIMEN_HD void add(T value) {
      low = value < low ? value : low;
      high = high < value ? value : high;
      if constexpr (kIsReal) missing += static_cast<int>(std::isnan(value));
    }
  };

  /// GCC turns a chain of choices between floats into more branches than it will vectorise.
  LIMEN_HD static T either(bool isFirst, T first, T second) {
    if constexpr (kIsReal) {
      const std::uint32_t mask = 0 - std::uint32_t{isFirst};
      return bitCast<T>((bitCast<std::uint32_t>(first) & mask) |
                        (bitCast<std::uint32_t>(second) & ~mask));
    }
    return isFirst ? first : second;
  }

  LIMEN_HD static float apart(T a, T b) {
    if constexpr (kIsReal) return std::abs(a - b);
    return floatOf(static_cast<T>((a < b ? b : a) - (a < b ? a : b)));
  }
};

}  // namespace limen::loops

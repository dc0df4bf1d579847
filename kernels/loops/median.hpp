#pragma once

#include <utility>

#include "kernels/filters.hpp"
#include "kernels/loops/blocks.hpp"
#include "kernels/loops/keys.hpp"
#include "kernels/loops/window_rows.hpp"

// The median of a square window, by the pixels' keys. NaN counts as the greatest.

namespace limen::loops {

/// Batcher's odd-even merge sort. The compiler drops the steps that the median does not need.
template <int Count>
struct SortingNetwork {
  struct Step {
    int low, high;
  };

  Step steps[Count * 8]{};
  int size = 0;

  constexpr SortingNetwork() {
    for (int sorted = 1; sorted < Count; sorted *= 2) {
      for (int gap = sorted; gap > 0; gap /= 2) {
        for (int low = gap % sorted; low + gap < Count; ++low) {
          const bool leads = (low - gap % sorted) / gap % 2 == 0;
          if (leads && low / (2 * sorted) == (low + gap) / (2 * sorted))
            steps[size++] = {low, low + gap};
        }
      }
    }
  }
};

template <int Count>
constexpr SortingNetwork<Count> kNetwork;

template <int Low, int High, class T>
LIMEN_HD void order(T* values) {
  const T first = values[Low];
  const T second = values[High];
  values[Low] = first < second ? first : second;
  values[High] = first < second ? second : first;
}

template <int Count, class T, int... Step>
LIMEN_HD void sortSteps(T* values, std::integer_sequence<int, Step...> /*steps*/) {
  (order<kNetwork<Count>.steps[Step].low, kNetwork<Count>.steps[Step].high>(values), ...);
}

template <int Count, class T>
LIMEN_HD void sortValues(T* values) {
  sortSteps<Count>(values, std::make_integer_sequence<int, kNetwork<Count>.size>());
}

/// Two rows at once. What their windows share is sorted once, and then merged with each one's own.
template <class T, int N, int Radius>
struct SmallMedian {
  static constexpr int kSide = 2 * Radius + 1;
  static constexpr int kShared = kSide * (kSide - 1);

  ImageView in, out;

  LIMEN_HD void operator()(int block, int pair) const {
    using Rows = WindowRows<T, N, Radius, 2>;
    const int y = 2 * pair;
    typename Rows::Copies copies;
    const Rows pixels(in, block, y, Radius, copies);
    for (int line = 0; line < N; line += 64 / sizeof(T)) {
      readAhead(pixels[kSide] + in.width + line);
      readAhead(pixels[kSide - 1] + in.width + line);
    }
    typename Rows::Copies keys;
    const Rows window = sizeof(T) == 4 ? pixels.converted(ToKey<T>(), keys) : pixels;
    T upper[N];
    T lower[N];
    LIMEN_LANES
    for (int x = 0; x < N; ++x) {
      T shared[kShared];
      LIMEN_FLAT
      for (int i = 0; i < kShared; ++i)
        shared[i] = window[1 + i % (kSide - 1)][x + i / (kSide - 1)];
      sortValues<kShared>(shared);
      upper[x] = medianWith(shared, window[0] + x);
      lower[x] = medianWith(shared, window[kSide] + x);
    }
    blockAt<T, N>(out, block, y).fill([&](int x) { return upper[x]; });
    if (y + 1 < out.height) blockAt<T, N>(out, block, y + 1).fill([&](int x) { return lower[x]; });
  }

  /// The least value that has half of all at or below it, with any number of those from the row.
  LIMEN_HD static T medianWith(const T* shared, const T* row) {
    constexpr int kMiddle = kSide * kSide / 2;
    T own[kSide];
    LIMEN_FLAT
    for (int i = 0; i < kSide; ++i) own[i] = row[i];
    sortValues<kSide>(own);
    T median = shared[kMiddle];
    LIMEN_FLAT
    for (int i = 0; i < kSide; ++i) {
      const T last = greater(own[i], shared[kMiddle - 1 - i]);
      median = last < median ? last : median;
    }
    return FromKey<T>()(median);
  }
};

/// Finds the median bit by bit, by counting the values below a guess. It takes keys.
template <class T, int N>
struct LargeMedian {
  ImageView in, out;
  int radius;

  LIMEN_HD void operator()(int block, int y) const {
    const int side = 2 * radius + 1;
    typename WindowRows<T, N, kMaxMedianRadius>::Copies copies;
    const WindowRows<T, N, kMaxMedianRadius> window(in, block, y, radius, copies);
    using Held = Lane<T>;
    Block<Held, N> median;
    median.fill([](int /*i*/) { return Held{}; });
    for (Held bit = Held{1} << (8 * sizeof(T) - 1); bit != 0; bit >>= 1) {
      Block<Held, N> below;
      below.fill([](int /*i*/) { return Held{}; });
      const auto isBelow = [&](const T* from, int i) {
        return static_cast<Held>(from[i] < static_cast<Held>(median[i] | bit));
      };
      // Two counts, which need not wait for each other.
      Block<Held, N> others = below;
      for (int row = 0; row < side; ++row) {
        const T* from = window[row];
        for (int pair = 0; pair < radius; ++pair, from += 2) {
          below.fill([&](int i) { return static_cast<Held>(below[i] + isBelow(from, i)); });
          others.fill([&](int i) { return static_cast<Held>(others[i] + isBelow(from + 1, i)); });
        }
        below.fill([&](int i) { return static_cast<Held>(below[i] + isBelow(from, i)); });
      }
      below.fill([&](int i) { return static_cast<Held>(below[i] + others[i]); });
      const auto half = static_cast<Held>(side * side / 2);
      median.fill(
          [&](int i) { return static_cast<Held>(below[i] <= half ? median[i] | bit : median[i]); });
    }
    blockAt<T, N>(out, block, y).fill([&](int i) { return FromKey<T>()(median[i]); });
  }
};

}  // namespace limen::loops

#pragma once

#include <utility>

#include "kernels/filters.hpp"
#include "kernels/loops/blocks.hpp"
#include "kernels/loops/window_rows.hpp"

// The median of a square window, for unsigned pixels.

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

/// Of those that lie `Offset` beside the rising diagonal.
template <int Offset, int Rank, class T, int Side>
LIMEN_HD T rankOnDiagonal(const T (&rows)[Side][Side]) {
  constexpr int kCount = Offset == 0 ? Side : Side - 1;
  T diagonal[kCount];
  LIMEN_FLAT
  for (int i = 0; i < kCount; ++i)
    diagonal[i] = rows[i + (Offset > 0 ? 1 : 0)][kCount - 1 - i + (Offset > 0 ? 1 : 0)];
  sortValues<kCount>(diagonal);
  return diagonal[Rank];
}

/// With a window's columns sorted, and then its rows, the median lies on or beside a diagonal.
template <int Side, class T>
LIMEN_HD T medianOfSquare(T* columns) {
  static_assert(Side == 3 || Side == 5);
  LIMEN_FLAT
  for (int first = 0; first < Side * Side; first += Side) sortValues<Side>(columns + first);
  T rows[Side][Side];
  LIMEN_FLAT
  for (int i = 0; i < Side * Side; ++i) rows[i % Side][i / Side] = columns[i];
  LIMEN_FLAT
  for (auto& row : rows) sortValues<Side>(row);
  const T middle = rankOnDiagonal<0, Side / 2>(rows);
  if constexpr (Side == 3) {
    return middle;
  } else {
    T three[]{rankOnDiagonal<-1, Side - 2>(rows), middle, rankOnDiagonal<1, 0>(rows)};
    sortValues<3>(three);
    return three[1];
  }
}

template <class T, int N, int Radius>
struct SmallMedian {
  ImageView in, out;

  LIMEN_HD void operator()(int block, int y) const {
    constexpr int kSide = 2 * Radius + 1;
    typename WindowRows<T, N, Radius>::Copies copies;
    const WindowRows<T, N, Radius> window(in, block, y, Radius, copies);
    readAhead(window[2 * Radius]);
    blockAt<T, N>(out, block, y).fill([&](int x) {
      T values[kSide * kSide];
      LIMEN_FLAT
      for (int i = 0; i < kSide * kSide; ++i) values[i] = window[i % kSide][x + i / kSide];
      return medianOfSquare<kSide>(values);
    });
  }
};

/// Finds the median bit by bit, by counting the values below a guess.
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
    blockAt<T, N>(out, block, y).fill([&](int i) { return median[i]; });
  }
};

}  // namespace limen::loops

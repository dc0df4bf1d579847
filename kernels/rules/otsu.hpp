#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/rules/numbers.hpp"

namespace limen {

/// A set of pixels, as far as Otsu's method needs to know it.
struct Tally {
  std::uint64_t count = 0;
  std::uint64_t sum = 0;

  LIMEN_HD Tally operator+(const Tally& other) const {
    return {count + other.count, sum + other.sum};
  }
  LIMEN_HD Tally operator-(const Tally& other) const {
    return {count - other.count, sum - other.sum};
  }
  LIMEN_HD double mean() const {
    return overWhole(static_cast<double>(sum), static_cast<double>(count));
  }
};

/// A cut of the pixels into those up to `level` and those above.
struct Split {
  double score = 0;  ///< Between-class variance times the squared pixel count, rounded.
  Tally below;
  std::uint32_t level = 0;

  LIMEN_HD bool exists() const { return below.count != 0; }
};

namespace detail {

/// Just enough of a 256-bit number to compare two variances exactly.
struct Product {
  std::uint64_t words[4];

  LIMEN_HD Product times(std::uint64_t factor, int wordShift = 0, Product addend = {}) const {
    __uint128_t carry = 0;
    LIMEN_UNROLL
    for (int i = wordShift; i < 4; ++i) {
      carry += __uint128_t{words[i - wordShift]} * factor + addend.words[i];
      addend.words[i] = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
    return addend;
  }

  LIMEN_HD bool operator<(const Product& other) const {
    LIMEN_UNROLL
    for (int i = 3; i > 0; --i) {
      if (words[i] != other.words[i]) return words[i] < other.words[i];
    }
    return words[0] < other.words[0];
  }
};

/// The distance between the class means, times both class sizes.
LIMEN_HD __uint128_t separation(Tally below, Tally total) {
  return __uint128_t{total.sum} * below.count - __uint128_t{below.sum} * total.count;
}

/// One split's score, multiplied by both splits' denominators.
LIMEN_HD Product crossScore(Tally below, Tally otherBelow, Tally total) {
  const __uint128_t gap = separation(below, total);
  const Product root{{static_cast<std::uint64_t>(gap), static_cast<std::uint64_t>(gap >> 64)}};
  const Product square = root.times(root.words[1], 1, root.times(root.words[0]));
  return square.times(otherBelow.count).times(total.count - otherBelow.count);
}

}  // namespace detail

LIMEN_HD Split splitAt(std::uint32_t level, Tally below, Tally total) {
  if (below.count == 0 || below.count == total.count) return {};
  const __uint128_t exactGap = detail::separation(below, total);
  const double gap = static_cast<double>(static_cast<std::uint64_t>(exactGap >> 64)) * 0x1p64 +
                     static_cast<double>(static_cast<std::uint64_t>(exactGap));
  const double sizes =
      static_cast<double>(below.count) * static_cast<double>(total.count - below.count);
  return {gap * gap / sizes, below, level};
}

/// Scores closer than this ratio are compared again in integers.
constexpr double kScoreTolerance = 1 + 1e-12;

/// The split with the larger exact variance, or the lower level on a tie.
LIMEN_HD Split betterSplit(const Split& a, const Split& b, Tally total) {
  if (!b.exists() || a.score > b.score * kScoreTolerance) return a;
  if (!a.exists() || b.score > a.score * kScoreTolerance) return b;
  const detail::Product scoreA = detail::crossScore(a.below, b.below, total);
  const detail::Product scoreB = detail::crossScore(b.below, a.below, total);
  if (scoreA < scoreB) return b;
  return scoreB < scoreA || a.level < b.level ? a : b;
}

// A histogram, or a share of one, is anything whose `forEach(visit)` calls `visit(level, count)`
// for its occupied levels in rising order.

struct BinIsLevel {
  LIMEN_HD std::uint32_t operator()(int bin) const { return bin; }
};

template <class Count, class LevelOf = BinIsLevel>
struct DenseBins {
  const Count* counts;
  int first;
  int end;

  template <class Visit>
  LIMEN_HD void forEach(Visit visit) const {
    for (int bin = first; bin < end; ++bin) {
      if (counts[bin] != 0) visit(LevelOf{}(bin), counts[bin]);
    }
  }
};

/// Bins with one bit each that says whether they are in use: a tile fills few of 65,536.
struct SparseBins {
  const std::uint32_t* counts;
  const std::uint32_t* occupied;
  int first;
  int end;

  template <class Visit>
  LIMEN_HD void forEach(Visit visit) const {
    for (int base = first / 32 * 32; base < end; base += 32) {
      std::uint32_t bits = occupied[base / 32];
      if (first > base) bits &= ~0U << (first - base);
      if (end < base + 32) bits &= ~(~0U << (end - base));
      for (; bits != 0; bits &= bits - 1)
        visit(base + lowestBit(bits), counts[base + lowestBit(bits)]);
    }
  }
};

template <class Bins>
LIMEN_HD Tally tallyOf(const Bins& bins) {
  Tally tally;
  bins.forEach([&](std::uint32_t level, std::uint64_t count) {
    tally = tally + Tally{count, count * level};
  });
  return tally;
}

/// The best split within `bins`, given the pixels in all lower bins and in the whole histogram.
template <class Bins>
LIMEN_HD Split bestSplit(const Bins& bins, Tally below, Tally total) {
  Split best;
  bins.forEach([&](std::uint32_t level, std::uint64_t count) {
    below = below + Tally{count, count * level};
    best = betterSplit(best, splitAt(level, below, total), total);
  });
  return best;
}

/// Otsu's method: the first exact maximum of the between-class variance.
template <class Bins>
LIMEN_HD Split otsuSplit(const Bins& bins) {
  return bestSplit(bins, {}, tallyOf(bins));
}

}  // namespace limen

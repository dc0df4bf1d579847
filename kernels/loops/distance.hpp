#pragma once

#include "kernels/loops/blocks.hpp"
#include "kernels/shapes.hpp"

// The exact distance transform. First each pixel finds the gap to the nearest clear pixel of its
// column. Its distance is then the least of dx^2 + gap^2 along its row.

namespace limen::loops {

constexpr int kRowsPerChunk = 32;

/// Columns are walked in chunks, once each chunk knows the gaps at its two ends.
template <int N>
struct ColumnGaps {
  using Gaps = Block<std::uint16_t, N>;

  ImageView mask;
  ImageView downward, upward;  ///< A row for each chunk.
  ImageView gaps;

  LIMEN_HD int rowsOf(int chunk) const {
    return std::min(+kRowsPerChunk, mask.height - chunk * kRowsPerChunk);
  }
  LIMEN_HD static Gaps& at(const ImageView& image, int block, int y) {
    return blockAt<std::uint16_t, N>(image, block, y);
  }
  LIMEN_HD static std::uint16_t capped(int gap) {
    return static_cast<std::uint16_t>(gap < kMaxDistance ? gap : kMaxDistance);
  }

  LIMEN_HD void step(Gaps& gap, int block, int y) const {
    Loaded<std::uint8_t, N> pixels = blockAt<std::uint8_t, N>(mask, block, y);
    gap.fill([&](int i) -> std::uint16_t { return pixels[i] == 0 ? 0 : capped(gap[i] + 1); });
  }
};

/// The gaps that leave each chunk, as if nothing entered it.
template <int N>
struct LeaveChunks : ColumnGaps<N> {
  LIMEN_HD void operator()(int block, int chunk) const {
    typename ColumnGaps<N>::Gaps down;
    typename ColumnGaps<N>::Gaps up;
    down.fill([](int /*i*/) { return kMaxDistance; });
    up.fill([](int /*i*/) { return kMaxDistance; });
    for (int row = 0; row < this->rowsOf(chunk); ++row) {
      this->step(down, block, chunk * kRowsPerChunk + row);
      this->step(up, block, chunk * kRowsPerChunk + this->rowsOf(chunk) - 1 - row);
    }
    this->at(this->downward, block, chunk) = down;
    this->at(this->upward, block, chunk) = up;
  }
};

/// Replaces them with the gaps that enter each chunk, going down or up.
template <int N>
struct EnterChunks : ColumnGaps<N> {
  LIMEN_HD void operator()(int block, int direction) const {
    const ImageView ends = direction == 0 ? this->downward : this->upward;
    typename ColumnGaps<N>::Gaps gap;
    gap.fill([](int /*i*/) { return kMaxDistance; });
    for (int count = 0; count < ends.height; ++count) {
      const int chunk = direction == 0 ? count : ends.height - 1 - count;
      const auto leaving = this->at(ends, block, chunk);
      this->at(ends, block, chunk) = gap;
      gap.fill([&, rows = this->rowsOf(chunk)](int i) {
        return this->capped(std::min<int>(leaving[i], gap[i] + rows));
      });
    }
  }
};

template <int N>
struct CrossChunks : ColumnGaps<N> {
  LIMEN_HD void operator()(int block, int chunk) const {
    const int top = chunk * kRowsPerChunk;
    const auto inside = static_cast<std::int16_t>(std::clamp(this->mask.width - block * N, 0, N));
    auto gap = this->at(this->downward, block, chunk);
    for (int y = top; y < top + this->rowsOf(chunk); ++y) {
      this->step(gap, block, y);
      this->at(this->gaps, block, y).fill([&](int i) { return gap[i]; });
    }
    gap = this->at(this->upward, block, chunk);
    for (int y = top + this->rowsOf(chunk) - 1; y >= top; --y) {
      this->step(gap, block, y);
      Loaded<std::uint16_t, N> above = this->at(this->gaps, block, y);
      this->at(this->gaps, block, y).fill([&](int i) -> std::uint16_t {
        const std::uint16_t least = above[i] < gap[i] ? above[i] : gap[i];
        return static_cast<std::int16_t>(i) < inside ? least : kMaxDistance;
      });
    }
  }
};

constexpr int kSearchBlock = 16;

/// The least of each block. Of its own result, it gives the least of each group of blocks.
struct LeastGaps {
  ImageView gaps, least;

  LIMEN_HD void operator()(int block, int y) const {
    Loaded<std::uint16_t, kSearchBlock> own = blockAt<std::uint16_t, kSearchBlock>(gaps, block, y);
    std::uint16_t gap = kMaxDistance;
    LIMEN_LANES
    for (int i = 0; i < kSearchBlock; ++i) {
      const std::uint16_t each = own[i] | (block * kSearchBlock + i < gaps.width ? 0 : UINT16_MAX);
      gap = each < gap ? each : gap;
    }
    least.row<std::uint16_t>(y)[block] = gap;
  }
};

/// A block of pixels searches its row outward, and skips blocks whose least gap cannot help.
struct SearchRows {
  static constexpr int kN = kSearchBlock;
  using Squares = Block<std::int32_t, kN>;

  ImageView gaps, least, leastOfGroups, out;

  LIMEN_HD void operator()(int block, int y) const {
    Loaded<std::uint16_t, kN> own = blockAt<std::uint16_t, kN>(gaps, block, y);
    Squares best;
    best.fill([&](int i) { return block * kN + i < out.width ? own[i] * own[i] : 0; });
    int bound = greatestOf(best);
    if (bound > 1) {
      const std::uint16_t* leastOf = least.row<std::uint16_t>(y);
      const auto consider = [&](int other) {
        if (!mayHelp(best, (block - other) * kN, leastOf[other])) return;
        search(best, (block - other) * kN, blockAt<std::uint16_t, kN>(gaps, other, y));
        bound = greatestOf(best);
      };
      // Starting at the likeliest spares a slow descent through ever better blocks.
      int likeliest = block;
      int nearest = square(leastOf[block]);
      forBlocksWithin(nearest, block, y, [&](int other, int atLeast) {
        likeliest = other;
        nearest = atLeast;
      });
      consider(likeliest);
      consider(block);
      forBlocksWithin(bound, block, y, [&](int other, int /*atLeast*/) { consider(other); });
    }
    blockAt<float, kN>(out, block, y).fill([&](int i) {
      return rootOfWhole(static_cast<float>(best[i]));
    });
  }

 private:
  LIMEN_HD static int square(int value) { return value * value; }

  LIMEN_HD static int greatestOf(const Squares& values) {
    int greatest = 0;
    LIMEN_LANES
    for (int i = 0; i < kN; ++i) greatest = values[i] > greatest ? values[i] : greatest;
    return greatest;
  }

  /// Visits the other blocks that may hold a square below `bound`, which a visit may lower.
  template <class Visit>
  LIMEN_HD void forBlocksWithin(const int& bound, int block, int y, Visit visit) const {
    const std::uint16_t* leastOf = least.row<std::uint16_t>(y);
    const std::uint16_t* ofGroups = leastOfGroups.row<std::uint16_t>(y);
    for (int way = -1; way <= 1; way += 2) {
      for (int other = block + way; other >= 0 && other < least.width; other += way) {
        const int apart = std::min(way * (other - block) * kN - kN + 1, +kMaxDistance);
        const int room = bound - square(apart);
        if (room <= 0) break;
        if (square(leastOf[other]) < room) {
          visit(other, square(apart) + square(leastOf[other]));
        } else if (square(ofGroups[other / kN]) >= room) {
          other = other / kN * kN + (way > 0 ? kN - 1 : 0);
        }
      }
    }
  }

  /// `offset` is from the other block to this one.
  LIMEN_HD static bool mayHelp(const Squares& best, int offset, int leastGap) {
    int helps = 0;
    LIMEN_LANES
    for (int i = 0; i < kN; ++i) {
      const int beyond = offset > 0 ? offset + i - (kN - 1) : offset + i;
      helps |= static_cast<int>(square(offset == 0 ? 0 : beyond) + square(leastGap) < best[i]);
    }
    return helps != 0;
  }

  LIMEN_HD static void search(Squares& best, int offset, Loaded<std::uint16_t, kN> other) {
    best.fill([&](int i) {
      int nearest = best[i];
      int partial = square(offset + i);
      LIMEN_FLAT
      for (int j = 0; j < kN; ++j, partial -= 2 * (offset + i)) {
        const int candidate = partial + (j * j + square(other[j]));
        nearest = candidate < nearest ? candidate : nearest;
      }
      return nearest;
    });
  }
};

}  // namespace limen::loops

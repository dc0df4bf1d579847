#include "kernels/cpu/thresholds.hpp"

#include <array>
#include <mutex>
#include <vector>

#include "kernels/cpu/row_ring.hpp"

namespace limen::cpu {
namespace {

FiniteRange rangeOf(const ImageView& gray, Rect part) {
  FiniteRange range;
  if (gray.type != PixelType::F32) return range;
  for (int y = part.y; y < part.y + part.height; ++y) {
    const float* values = gray.row<float>(y) + part.x;
    for (int x = 0; x < part.width; ++x) range.add(values[x]);
  }
  return range;
}

/// One thread's histogram. Neighbours, which are often equal, go to different copies, so that
/// one increment need not wait for the last.
template <class T>
class Counter {
 public:
  Counter(BufferPool& pool, Binning binning) : binning_(binning), storage_(pool, 1, kCopies * kStride) {
    std::fill_n(storage_[0], kCopies * kStride, 0);
  }

  void add(const T* values, int count) {
    std::uint32_t* counts = storage_[0] + 1;  // Bin -1 takes what is not counted.
    const Binning binning = binning_;
    int x = 0;
    for (; x + kCopies <= count; x += kCopies) {
      for (int copy = 0; copy < kCopies; ++copy) ++counts[copy * kStride + binning.binOf(values[x + copy])];
    }
    for (; x < count; ++x) ++counts[binning.binOf(values[x])];
  }

  void addTo(LevelCounts& total) const {
    for (int copy = 0; copy < kCopies; ++copy) {
      const std::uint32_t* counts = storage_[0] + 1 + copy * kStride;
      for (int bin = 0; bin < kBins; ++bin) total.counts[bin] += counts[bin];
    }
  }

 private:
  static constexpr int kBins = binCountOf(kPixelTypeOf<T>);
  static constexpr int kCopies = sizeof(T) == 1 ? 8 : 2;
  static constexpr int kStride = kBins + 16;

  Binning binning_;
  RowRing<std::uint32_t> storage_;
};

/// Counts the rows that `rowAt(T{}, y)` returns.
template <class RowAt>
void countRows(Context context, const ImageView& gray, LevelCounts& total, RowAt rowAt) {
  std::mutex mutex;
  withPixelType(gray.type, [&]<class T>(T pixel) {
    context.workers.forStrips(gray.size(), [&](Strip strip) {
      Counter<T> counter(context.pool, Binning(gray.type, total.range));
      for (int y = strip.first; y < strip.end; ++y) counter.add(rowAt(pixel, y), gray.width);
      const std::lock_guard lock(mutex);
      counter.addTo(total);
    });
  });
}

/// Measures one tile after another, reusing its bins.
template <class T>
class TileMeasurer {
 public:
  TileStats operator()(const ImageView& gray, Rect tile) {
    const Binning binning(gray.type, rangeOf(gray, tile));
    Roughness roughness;
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
      const T* values = gray.row<T>(y) + tile.x;
      int left = -1;
      for (int x = 0; x < tile.width; ++x) {
        const int bin = binning.binOf(values[x]);
        if (bin >= 0) {
          ++counts_[bin];
          if constexpr (kSparse) occupied_[bin / 32] |= 1U << bin % 32;
          if (left >= 0) roughness = roughness + Roughness{1, static_cast<std::uint64_t>(std::abs(bin - left))};
        }
        left = bin;
      }
    }
    const Tally total = tallyOf(bins());
    const Split split = bestSplit(bins(), {}, total);
    bins().forEach([&](std::uint32_t bin, std::uint32_t /*count*/) { counts_[bin] = 0; });
    std::fill(occupied_.begin(), occupied_.end(), 0);
    return TileStats::of(split, total, roughness, binning, gray.type);
  }

 private:
  static constexpr int kBins = binCountOf(kPixelTypeOf<T>);
  static constexpr bool kSparse = kBins == kWideBins;

  auto bins() const {
    if constexpr (kSparse) {
      return SparseBins{counts_.data(), occupied_.data(), 0, kBins};
    } else {
      return DenseBins<std::uint32_t>{counts_.data(), 0, kBins};
    }
  }

  std::vector<std::uint32_t> counts_ = std::vector<std::uint32_t>(kBins);
  std::array<std::uint32_t, kBins / 32> occupied_{};
};

}  // namespace

void countLevels(Context context, const ImageView& gray, LevelCounts& counts) {
  if (gray.type == PixelType::F32) {
    std::mutex mutex;
    context.workers.forStrips(gray.size(), [&](Strip strip) {
      const FiniteRange range = rangeOf(gray, {0, strip.first, gray.width, strip.end - strip.first});
      const std::lock_guard lock(mutex);
      counts.range.merge(range);
    });
  }
  countRows(context, gray, counts, [&]<class T>(T, int y) { return gray.row<T>(y); });
}

void countLevels(Context context, const ImageView& source, GrayRule rule, const ImageView& gray, LevelCounts& counts) {
  const Rows& simd = simdRows();
  countRows(context, gray, counts, [&]<class T>(T, int y) {
    simd.of<T>().gray(source.row<T>(y), rule, gray.width, gray.row<T>(y));
    return gray.row<T>(y);
  });
}

void mask(Context context, const ImageView& gray, float level, Foreground foreground, const ImageView& out) {
  withPixelType(gray.type, [&]<class T>(T) {
    const auto maskRow = simdRows().of<T>().mask;
    context.workers.forStrips(gray.size(), [&](Strip strip) {
      // Upward, because the rows that were counted last are still in the cache.
      for (int y = strip.end - 1; y >= strip.first; --y) maskRow(gray.row<T>(y), level, foreground, gray.width, out.row<std::uint8_t>(y));
    });
  });
}

void measureTiles(Context context, const ImageView& gray, TileGrid grid, TileStats* stats) {
  withPixelType(gray.type, [&]<class T>(T) {
    context.workers.forRanges(grid.rows(), 1, [&](int first, int end) {
      TileMeasurer<T> measure;
      for (int row = first; row < end; ++row) {
        for (int column = 0; column < grid.columns(); ++column) stats[grid.index(column, row)] = measure(gray, grid.tile(column, row));
      }
    });
  });
}

}  // namespace limen::cpu

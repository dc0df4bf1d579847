#include "kernels/cpu/thresholds.hpp"

#include <array>
#include <mutex>
#include <numeric>
#include <span>

#include "kernels/cpu/row_ring.hpp"

namespace limen::cpu {
namespace {

/// One thread's histogram of wide pixels, in two copies for the same reason as ByteCounts.
template <class T>
class Counter {
 public:
  Counter(BufferPool& pool, Binning binning) : binning_(binning), copies_(pool, 2, kWideBins) {
    // Bin -1 takes what is not counted.
    for (int copy = 0; copy < 2; ++copy) std::fill_n(copies_[copy] - 1, kWideBins + 1, 0);
  }

  void add(const T* values, int count) {
    std::uint32_t* even = copies_[0];
    std::uint32_t* odd = copies_[1];
    const Binning binning = binning_;
    for (int x = 1; x < count; x += 2) {
      ++even[binning.binOf(values[x - 1])];
      ++odd[binning.binOf(values[x])];
    }
    if (count % 2 != 0) ++even[binning.binOf(values[count - 1])];
  }

  void addGrayOf(const T* rgb, GrayRule rule, int count, T* gray) {
    // In short pieces, so that the next one arrives from memory while this one is counted.
    constexpr int kPiece = 4 * kBlockPixels;
    const auto grayRow = simdRows().of<T>().gray;
    for (int x = 0; x < count; x += kPiece) {
      grayRow(rgb + std::ptrdiff_t{3} * x, rule, std::min(kPiece, count - x), gray + x);
      add(gray + x, std::min(kPiece, count - x));
    }
  }

  void addTo(LevelCounts& total) const {
    const std::uint32_t* even = copies_[0];
    const std::uint32_t* odd = copies_[1];
    for (int bin = 0; bin < kWideBins; ++bin) total.counts[bin] += even[bin] + odd[bin];
  }

 private:
  Binning binning_;
  RowRing<std::uint32_t> copies_;
};

template <>
class Counter<std::uint8_t> {
 public:
  Counter(BufferPool& /*pool*/, Binning /*binning*/) {}

  void add(const std::uint8_t* values, int count) { countBytes(values, count, counts_); }

  void addGrayOf(const std::uint8_t* rgb, GrayRule rule, int count, std::uint8_t* gray) {
    simdRows().grayAndCount(rgb, rule, count, gray, counts_);
  }

  void addTo(LevelCounts& total) const {
    for (const auto& copy : counts_) {
      for (int bin = 0; bin < binCountOf(PixelType::U8); ++bin) total.counts[bin] += copy[bin];
    }
  }

 private:
  ByteCounts counts_{};
};

/// Has `addRow(counter, y)` count each row.
template <class AddRow>
void countRows(Context context, const ImageView& gray, LevelCounts& total, AddRow addRow) {
  std::mutex mutex;
  withPixelType(gray.type, [&]<class T>(T) {
    context.workers.forStrips(gray.size(), [&](Strip strip) {
      Counter<T> counter(context.pool, Binning(gray.type, total.range));
      for (int y = strip.first; y < strip.end; ++y) addRow(counter, y);
      const std::scoped_lock lock(mutex);
      counter.addTo(total);
    });
  });
}

}  // namespace

FiniteRange rangeOf(const ImageView& gray) {
  FiniteRange range;
  withPixelType(gray.type, [&]<class T>(T) {
    vectorised([&] {
      FiniteRange own;
      for (int y = 0; y < gray.height; ++y) {
        for (const T value : std::span(gray.row<T>(y), gray.width)) own.add(value);
      }
      range = own;
    });
  });
  return range;
}

void widenRange(Context context, const ImageView& gray, FiniteRange* range) {
  std::mutex mutex;
  context.workers.forStrips(gray.size(), [&](Strip strip) {
    const FiniteRange own =
        rangeOf(gray.part({0, strip.first, gray.width, strip.end - strip.first}));
    const std::scoped_lock lock(mutex);
    *range = *range + own;
  });
}

void countLevels(Context context, const ImageView& gray, LevelCounts& counts) {
  if (gray.type == PixelType::F32) widenRange(context, gray, &counts.range);
  countRows(context, gray, counts,
            [&]<class T>(Counter<T>& counter, int y) { counter.add(gray.row<T>(y), gray.width); });
}

void countLevels(Context context, const ImageView& source, GrayRule rule, const ImageView& gray,
                 LevelCounts& counts) {
  countRows(context, gray, counts, [&]<class T>(Counter<T>& counter, int y) {
    counter.addGrayOf(source.row<T>(y), rule, gray.width, gray.row<T>(y));
  });
}

float otsuLevel(Context context, PixelType type, const LevelCounts& counted) {
  const int bins = binCountOf(type);
  using Bins = DenseBins<std::uint32_t>;
  constexpr int kChunk = 4096;
  const int chunks = ceilDiv(bins, kChunk);
  const auto binsOf = [&](int chunk) {
    return Bins{counted.counts, chunk * kChunk, std::min((chunk + 1) * kChunk, bins)};
  };
  std::array<Tally, kWideBins / kChunk + 1> below{};
  std::array<Split, kWideBins / kChunk> splits{};
  context.workers.forRanges(chunks, 1, [&](int first, int end) {
    for (int chunk = first; chunk < end; ++chunk) below.at(chunk + 1) = tallyOf(binsOf(chunk));
  });
  std::partial_sum(below.begin(), below.end(), below.begin());
  context.workers.forRanges(chunks, 1, [&](int first, int end) {
    for (int chunk = first; chunk < end; ++chunk)
      splits.at(chunk) = bestSplit(binsOf(chunk), below.at(chunk), below.back());
  });
  const Split best = std::accumulate(
      splits.begin(), splits.begin() + chunks, Split{},
      [&](const Split& a, const Split& b) { return betterSplit(a, b, below.back()); });
  return Binning(type, counted.range).levelOf(best);
}

void mask(Context context, const ImageView& gray, float level, Foreground foreground,
          const ImageView& out) {
  withPixelType(gray.type, [&]<class T>(T) {
    const auto maskRow = simdRows().of<T>().mask;
    context.workers.forStrips(gray.size(), [&](Strip strip) {
      for (int y = strip.first; y < strip.end; ++y)
        maskRow(gray.row<T>(y), level, foreground, gray.width, out.row<std::uint8_t>(y));
    });
  });
}

}  // namespace limen::cpu

#include "kernels/cpu/labels.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "kernels/cpu/components.hpp"
#include "kernels/cpu/rows.hpp"

namespace limen::cpu {
namespace {

struct Measured {
  ObjectStats stats;
  /// The row above the column, so that it sorts in raster order.
  std::uint64_t firstPixel = UINT64_MAX;

  void merge(const Measured& other) {
    stats.merge(other.stats);
    firstPixel = std::min(firstPixel, other.firstPixel);
  }
};

/// The sum of the positions of a word's set bits, one binary digit of the positions at a time.
std::uint64_t sumOfPositions(Word bits) {
  constexpr std::array<Word, 6> kDigits{0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
                                        0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  std::uint64_t sum = 0;
  for (std::size_t digit = 0; digit < kDigits.size(); ++digit)
    sum += std::popcount(bits & kDigits[digit]) << digit;
  return sum;
}

/// A band's pixels in some of the columns of one word.
Measured measure(const Band& band, int word, Word columns) {
  const Word top = band.top[word] & columns;
  const Word bottom = band.bottom[word] & columns;
  const int x = word * kBlockPixels;
  const std::uint64_t area = std::popcount(top) + std::popcount(bottom);
  const ObjectStats stats{area,
                          area * x + sumOfPositions(top) + sumOfPositions(bottom),
                          area * band.y + std::popcount(bottom),
                          x + std::countr_zero(columns),
                          band.y + static_cast<int>(top == 0),
                          x + kBlockPixels - 1 - std::countl_zero(columns),
                          band.y + static_cast<int>(bottom != 0)};
  return {stats, static_cast<std::uint64_t>(stats.top) << 32 |
                     (x + std::countr_zero(top != 0 ? top : bottom))};
}

/// Runs of one piece that follow each other in a word are measured together.
void measureBand(const Band& band, const std::int32_t* pieceOf, Measured* pieces) {
  for (int word = 0; word < band.words; ++word) {
    Word rest = band.any(word);
    pieceOf -= rest & band.any(word - 1) >> 63;
    for (Word starts = rest & ~(rest << 1); starts != 0;) {
      const std::int32_t piece = *pieceOf;
      do {
        starts &= starts - 1;
        ++pieceOf;
      } while (starts != 0 && *pieceOf == piece);
      const Word columns = rest & ((starts & -starts) - 1);
      pieces[piece].merge(measure(band, word, columns));
      rest ^= columns;
    }
  }
}

/// For each component. The memory is the pool's, which saves faulting in fresh pages.
std::shared_ptr<Measured> measureAll(Context context, Size size, const Components& components) {
  auto storage = std::static_pointer_cast<Measured>(
      context.pool.take(std::bit_ceil(components.pieceCount() * sizeof(Measured))));
  Measured* measured = storage.get();
  context.workers.forStrips(size, [&](Strip strip) {
    Measured* own = measured + components.firstPieceOf(strip);
    std::uninitialized_default_construct_n(own, components.componentsOf(strip).size());
    components.forBands(strip, [&](const Band& band, std::span<std::int32_t> pieceOf) {
      measureBand(band, pieceOf.data(), own);
    });
  });
  // A component's number is never above that of its first piece, so this works in place.
  std::int32_t found = 0;
  for (std::int32_t piece = 0; piece < components.pieceCount(); ++piece) {
    const std::int32_t component = components.componentOf(piece);
    if (component == found) {
      measured[found++] = measured[piece];
    } else {
      measured[component].merge(measured[piece]);
    }
  }
  return storage;
}

/// Fills the table in the order of first pixels, and returns each component's label.
std::vector<std::int32_t> number(std::span<const Measured> measured, ObjectStats* table) {
  std::vector<std::pair<std::uint64_t, std::int32_t>> order(measured.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    order[i] = {measured[i].firstPixel, static_cast<std::int32_t>(i)};
  // Only within a band of two rows can the order of first runs differ from that of first pixels.
  if (!std::ranges::is_sorted(order)) std::ranges::stable_sort(order);
  std::vector<std::int32_t> labels(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::construct_at(table + i, measured[order[i].second].stats);
    labels[order[i].second] = static_cast<std::int32_t>(i + 1);
  }
  return labels;
}

}  // namespace

void label(Context context, const ImageView& mask, Connectivity connectivity, Objects& objects) {
  const BitRows& simd = simdRows().bits;
  const BitPlane plane(context.pool, mask.size());
  context.workers.forStrips(mask.size(), [&](Strip strip) {
    for (int y = strip.first; y < strip.end; ++y)
      simd.fromBytes(mask.row<std::uint8_t>(y), mask.width, plane.startRow(y));
  });
  const Components components(context, mask.size(), plane, connectivity);
  objects.count = components.count();
  // Rounded up, so that the pool can reuse it for a similar count.
  objects.stats = context.pool.take(std::bit_ceil(objects.count * sizeof(ObjectStats)));
  const std::vector<std::int32_t> labels = number(
      {measureAll(context, mask.size(), components).get(), static_cast<std::size_t>(objects.count)},
      static_cast<ObjectStats*>(objects.stats.get()));

  context.workers.forStrips(mask.size(), [&](Strip strip) {
    const auto componentOf = components.componentsOf(strip);
    components.forBands(strip, [&](const Band& band, std::span<std::int32_t> runs) {
      for (std::int32_t& run : runs) run = labels[componentOf[run]];
      simd.paint(band, band.top, runs.data(), objects.labels.row<std::int32_t>(band.y));
      if (band.bottom != plane.row(-1))
        simd.paint(band, band.bottom, runs.data(), objects.labels.row<std::int32_t>(band.y + 1));
    });
  });
}

}  // namespace limen::cpu

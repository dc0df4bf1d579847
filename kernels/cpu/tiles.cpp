#include "kernels/cpu/tiles.hpp"

#include <array>
#include <vector>

#include "kernels/cpu/thresholds.hpp"

namespace limen::cpu {
namespace {

/// Measures one tile after another, reusing its bins.
template <class T>
class TileMeasurer {
 public:
  TileStats operator()(const ImageView& gray, Rect tile) {
    const Binning binning(gray.type,
                          gray.type == PixelType::F32 ? rangeOf(gray.part(tile)) : FiniteRange{});
    Roughness roughness;
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
      const T* values = gray.row<T>(y) + tile.x;
      int left = -1;
      for (int x = 0; x < tile.width; ++x) {
        const int bin = binning.binOf(values[x]);
        if (bin >= 0) {
          ++counts_[bin];
          if constexpr (kSparse) occupied_[bin / 32] |= 1U << bin % 32;
          if (left >= 0)
            roughness = roughness + Roughness{1, static_cast<std::uint64_t>(std::abs(bin - left))};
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

void measureTiles(Context context, const ImageView& gray, TileGrid grid, MeasuredTiles out) {
  withPixelType(gray.type, [&]<class T>(T) {
    context.workers.forRanges(grid.rows(), 1, [&](int first, int end) {
      TileMeasurer<T> measure;
      for (int row = first; row < end; ++row) {
        for (int column = 0; column < grid.columns(); ++column)
          out.stats[grid.index(column, row)] = measure(gray, grid.tile(column, row));
      }
    });
  });
  for (std::int64_t tile = 0; tile < grid.size().pixels(); ++tile)
    *out.classRange = *out.classRange + out.stats[tile].classRange();
}

void lendGuides(Context context, const TileField& field, TileLines lines) {
  context.forEach({lines.count, 1}, [&](int line, int /*unused*/) {
    for (const bool backward : {false, true}) {
      for (int tile = 1; tile < lines.length; ++tile) {
        const TileGuide neighbour = field.guides[lines.index(line, tile - 1, backward)];
        const std::int64_t own = lines.index(line, tile, backward);
        if (neighbour.distance + 1 < field.guides[own].distance)
          field.guides[own] = neighbour.lentTo(field.stats[own].mean);
      }
    }
  });
}

}  // namespace limen::cpu

#pragma once

#include <utility>

#include "kernels/loops/blocks.hpp"
#include "kernels/loops/team.hpp"
#include "kernels/rules/tiles.hpp"

namespace limen::loops {

// From each tile's statistics to a seamless mask. Between these two loops, each back end lends
// guides along the rows and columns of tiles.

struct ClassRange : FiniteRange {
  LIMEN_HD ClassRange operator+(ClassRange other) const {
    other.merge(*this);
    return other;
  }
};

template <class T>
struct DecideTiles {
  TileField field;
  ImageView levels;
  TileField::Between* places;  ///< Of each column of pixels, then of each row.

  LIMEN_HD std::int64_t work() const {
    return std::max<std::int64_t>(field.grid.size().pixels(), placeCount());
  }
  LIMEN_HD int placeCount() const { return field.grid.image.width + field.grid.image.height; }

  template <class Team>
  LIMEN_HD void operator()(Team& team) const {
    const auto tiles = static_cast<int>(field.grid.size().pixels());
    const int columns = field.grid.columns();
    const Size image = field.grid.image;
    const FiniteRange range = team.reduce(tiles, [&](int tile) {
      ClassRange own;
      own.add(field.stats[tile].dark);
      own.add(field.stats[tile].bright);
      return own;
    });
    team.forEach(static_cast<int>(work()), [&](int i) {
      if (i < placeCount())
        places[i] = i < image.width ? field.between(i, image.width)
                                    : field.between(i - image.width, image.height);
      if (i >= tiles) return;
      field.decide(i % columns, i / columns, range);
      levels.row<T>(i / columns)[i % columns] = static_cast<T>(field.stats[i].level);
    });
  }
};

constexpr int kMaskedRows = 8;

/// A block goes down a few rows, which mostly lie between the same tiles.
template <class T, int N>
struct MaskTiles {
  TileField field;
  ImageView gray, mask;
  const TileField::Between* places;
  bool* hasContrast;

  LIMEN_HD void operator()(int block, int band) const {
    if (block == 0 && band == 0) *hasContrast = field.guides[0].distance != TileGuide::kUndecided;
    const auto columnAt = [&](int i) { return places[std::min(block * N + i, gray.width - 1)]; };
    const bool bright = field.foreground == Foreground::Bright;
    Block<float, N> shares;
    shares.fill([&](int i) { return columnAt(i).share; });
    Block<float, N> cuts[4];
    int known = -1;
    for (int y = band * kMaskedRows; y < std::min((band + 1) * kMaskedRows, gray.height); ++y) {
      Loaded<T, N> values = blockAt<T, N>(gray, block, y);
      const TileField::Between rows = places[gray.width + y];
      if (std::exchange(known, rows.first + rows.second) != rows.first + rows.second) {
        LIMEN_FLAT
        for (int corner = 0; corner < 4; ++corner) {
          const TileGuide* guides =
              field.guides + field.grid.index(0, corner < 2 ? rows.first : rows.second);
          cuts[corner].fill([&](int i) {
            return guides[corner % 2 == 0 ? columnAt(i).first : columnAt(i).second].cut();
          });
        }
      }
      blockAt<std::uint8_t, N>(mask, block, y).fill([&](int i) {
        const float level = blend(blend(cuts[0][i], cuts[2][i], rows.share),
                                  blend(cuts[1][i], cuts[3][i], rows.share), shares[i]);
        const std::uint8_t above = maskValue(floatOf(values[i]) > level);
        const std::uint8_t others = maskValue(floatOf(values[i]) <= level);
        return bright ? above : others;
      });
    }
  }
};

}  // namespace limen::loops

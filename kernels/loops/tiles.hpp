#pragma once

#include "kernels/loops/blocks.hpp"
#include "kernels/rules/tiles.hpp"

namespace limen::loops {

// From each tile's statistics to a seamless mask. Between these two loops, each back end lends
// guides along the rows and columns of tiles.

template <class T>
struct DecideTiles {
  TileField field;
  const FiniteRange* classRange;
  ImageView levels;
  TileField::Between* places;  ///< Of each column of pixels, then of each row.

  /// Below the rows of tiles are as many as it takes to find the places.
  Size size() const {
    const int columns = field.grid.columns();
    const Size image = field.grid.image;
    return {columns, field.grid.rows() + ceilDiv(image.width + image.height, columns)};
  }

  LIMEN_HD void operator()(int column, int row) const {
    const Size image = field.grid.image;
    if (row < levels.height) {
      levels.row<T>(row)[column] = static_cast<T>(field.stats[field.grid.index(column, row)].level);
      return field.decide(column, row, *classRange);
    }
    const int i = (row - levels.height) * levels.width + column;
    if (i >= image.width + image.height) return;
    places[i] = i < image.width ? field.between(i, image.width)
                                : field.between(i - image.width, image.height);
  }
};

/// A block goes down a band of rows that lie between the centres of the same tiles.
template <class T, int N, Foreground Side>
struct MaskTiles {
  static constexpr int kRows = 16;

  TileField field;
  ImageView gray, mask;
  const TileField::Between* places;
  bool* hasContrast;
  FiniteRange* toClear;
  int bandsPerTile = ceilDiv(field.grid.tileSize, kRows);

  Size size() const { return blocksOf<N>({gray.width, (field.grid.rows() + 1) * bandsPerTile}); }

  LIMEN_HD void operator()(int block, int band) const {
    if (block == 0 && band == 0) {
      *hasContrast = field.guides[0].distance != TileGuide::kUndecided;
      *toClear = {};
    }
    const int tile = band / bandsPerTile;
    const int top = field.grid.pastCentre(tile - 1, gray.height) + band % bandsPerTile * kRows;
    const int count = std::min(field.grid.pastCentre(tile, gray.height) - top, +kRows);
    if (count <= 0) return;
    const TileField::Between rows = places[gray.width + top];
    Block<T, N> values[kRows];
    float shares[kRows];
    LIMEN_UNROLL
    for (int row = 0; row < kRows; ++row) {
      const int y = std::min(top + row, gray.height - 1);
      values[row] = blockAt<T, N>(gray, block, y);
      shares[row] = places[gray.width + y].share;
    }
    Block<float, N> upper;
    Block<float, N> lower;
    const auto columnAt = [&](int i) { return places[std::min(block * N + i, gray.width - 1)]; };
    upper.fill([&](int i) { return field.cutAlong(rows.first, columnAt(i)); });
    lower.fill([&](int i) { return field.cutAlong(rows.second, columnAt(i)); });
    LIMEN_UNROLL
    for (int row = 0; row < kRows; ++row) {
      if (row == count) break;
      blockAt<std::uint8_t, N>(mask, block, top + row).fill([&](int i) {
        return maskValue(
            isForeground(floatOf(values[row][i]), blend(upper[i], lower[i], shares[row]), Side));
      });
    }
  }
};

}  // namespace limen::loops

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/image.hpp"
#include "kernels/rules/levels.hpp"

namespace limen {

constexpr int kMaxTileSize = 4096;

/// Square tiles over an image. Those in the last row and column may be partial.
struct TileGrid {
  Size image;
  int tileSize = 32;

  LIMEN_HD int columns() const { return ceilDiv(image.width, tileSize); }
  LIMEN_HD int rows() const { return ceilDiv(image.height, tileSize); }
  LIMEN_HD Size size() const { return {columns(), rows()}; }
  LIMEN_HD std::int64_t index(int column, int row) const {
    return std::int64_t{row} * columns() + column;
  }
  LIMEN_HD Rect tile(int column, int row) const {
    const int x = column * tileSize;
    const int y = row * tileSize;
    return {x, y, std::min(tileSize, image.width - x), std::min(tileSize, image.height - y)};
  }

  /// Along an axis of `extent` pixels.
  LIMEN_HD int twiceCentre(int tile, int extent) const {
    return tile * tileSize + std::min((tile + 1) * tileSize, extent) - 1;
  }
  /// The first pixel at or past a tile's centre. Tiles beyond the image give its ends.
  LIMEN_HD int pastCentre(int tile, int extent) const {
    if (tile < 0) return 0;
    return tile * tileSize < extent ? (twiceCentre(tile, extent) + 1) / 2 : extent;
  }
};

/// The sum of the differences, in bins, between pixels and their left neighbours.
using Roughness = Tally;

/// What Otsu's method finds in one tile, in the image's units.
struct TileStats {
  float level;
  float mean;
  float dark;    ///< Mean of the lower class.
  float bright;  ///< Mean of the upper class.
  float noise;   ///< Contrast that noise alone could explain.

  LIMEN_HD static TileStats of(const Split& split, Tally total, Roughness roughness,
                               Binning binning, PixelType type) {
    if (total.count == 0) return {kNaN, kNaN, kNaN, kNaN, kNaN};
    const auto meanOf = [&](Tally pixels) {
      return static_cast<float>(binning.centreOf(pixels.mean()));
    };
    // Noise split in two is 1.4 times as far apart as neighbours are. Rounding and JPEG leave
    // smooth patches a few levels apart on blank paper.
    const double fromNeighbours = roughness.count == 0 ? 0 : 2 * roughness.mean() * binning.width();
    const double fromRounding = type == PixelType::F32 ? 0 : 4;
    const auto noise = static_cast<float>(std::max(fromNeighbours, fromRounding));
    const float mean = meanOf(total);
    if (!split.exists()) return {mean, mean, mean, mean, noise};
    return {binning.levelOf(split), mean, meanOf(split.below), meanOf(total - split.below), noise};
  }

  LIMEN_HD FiniteRange classRange() const {
    FiniteRange range;
    range.add(dark);
    range.add(bright);
    return range;
  }
};

/// Where a back end leaves each tile's statistics, and the range of all their class means, which
/// starts empty.
struct MeasuredTiles {
  TileStats* stats;
  FiniteRange* classRange;
};

/// The two classes that decide a tile's pixels: its own, or borrowed from `distance` tiles away.
struct TileGuide {
  static constexpr int kUndecided = 1 << 30;

  /// Otsu's split always lies midway between its class means. Unlike the level, which hugs the
  /// darker class, that point stays safe when it is blended with a neighbour's.
  float cut = kNaN;
  /// From the cut to either class.
  float reach = kNaN;
  int distance = kUndecided;

  LIMEN_HD static TileGuide between(float dark, float bright) {
    return {dark / 2 + bright / 2, bright / 2 - dark / 2, 0};
  }

  /// For a blank tile whose mean is that of one class.
  LIMEN_HD float cutBeside(float mean, bool bright) const {
    return bright ? mean - reach : mean + reach;
  }

  /// Hands these classes on to a blank neighbour, shifted to follow the light there.
  LIMEN_HD TileGuide lentTo(float mean) const {
    return {std::isnan(mean) ? cut : cutBeside(mean, mean > cut), reach, distance + 1};
  }
};

LIMEN_HD float blend(float from, float to, float share) { return from + (to - from) * share; }

/// Each tile's statistics, and the guide that comes of them.
struct TileField {
  TileGrid grid;
  float contrast;  ///< The least share of the image's range that counts as contrast.
  const TileStats* stats;
  TileGuide* guides;

  /// `range` is that of all tiles' class means.
  LIMEN_HD void decide(int column, int row, FiniteRange range) const {
    const float least = contrast * range.high() - contrast * range.low();
    const TileStats own = stats[grid.index(column, row)];
    const auto hasContrast = [&](const TileStats& tile) {
      return tile.bright - tile.dark > std::max(least, tile.noise);
    };
    TileGuide guide;
    if (hasContrast(own)) {
      guide = TileGuide::between(own.dark, own.bright);
    } else {
      // An edge that runs exactly between two blank tiles is inside neither.
      for (int side = 0; side < 4; ++side) {
        const int x =
            replicate(column + (side == 0 ? -1 : 0) + (side == 1 ? 1 : 0), grid.columns());
        const int y = replicate(row + (side == 2 ? -1 : 0) + (side == 3 ? 1 : 0), grid.rows());
        const TileStats other = stats[grid.index(x, y)];
        const float step = std::abs(other.mean - own.mean);
        if (!hasContrast(other) && step > std::max(4 * least, 2 * own.noise)) {
          guide =
              TileGuide::between(std::min(own.mean, other.mean), std::max(own.mean, other.mean));
        }
      }
    }
    guides[grid.index(column, row)] = guide;
  }

  /// Where a pixel lies between the centres of two tiles along one axis.
  struct Between {
    int first;
    int second;
    float share;  ///< Of the second.
  };

  LIMEN_HD Between between(int position, int extent) const {
    const int size = grid.tileSize;
    const int last = (extent - 1) / size;
    const auto twiceCentre = [&](int tile) { return grid.twiceCentre(tile, extent); };
    const int own = position / size;
    const int first = 2 * position < twiceCentre(own) ? own - 1 : own;
    if (first < 0 || first == last) return {own, own, 0};
    return {first, first + 1,
            static_cast<float>(2 * position - twiceCentre(first)) /
                static_cast<float>(twiceCentre(first + 1) - twiceCentre(first))};
  }

  /// On the line through the centres of a row of tiles.
  LIMEN_HD float cutAlong(int row, Between columns) const {
    const TileGuide* ofRow = guides + grid.index(0, row);
    return blend(ofRow[columns.first].cut, ofRow[columns.second].cut, columns.share);
  }

  /// The level that a pixel is compared with.
  LIMEN_HD float levelAt(Point pixel) const {
    const Between columns = between(pixel.x, grid.image.width);
    const Between rows = between(pixel.y, grid.image.height);
    return blend(cutAlong(rows.first, columns), cutAlong(rows.second, columns), rows.share);
  }
};

/// The rows of tiles, or their columns. Lending both ways along every row, then every column, gives
/// each blank tile the guide of its nearest tile with contrast.
struct TileLines {
  int count;
  int length;
  int betweenLines;
  int betweenTiles;

  LIMEN_HD std::int64_t index(int line, int tile, bool backward) const {
    return std::int64_t{line} * betweenLines +
           std::int64_t{backward ? length - 1 - tile : tile} * betweenTiles;
  }
};

}  // namespace limen

#pragma once

#include "kernels/filters.hpp"
#include "kernels/loops/blocks.hpp"

// Contrast-limited adaptive histogram equalisation. For uint8 it gives OpenCV's bytes.

namespace limen::loops {

struct EqualisingGrid {
  int tiles;  ///< Across, and down.
  int bins;
  Size tile;

  /// If the tiles do not fit exactly, the image is mirrored out to the right and down.
  static EqualisingGrid of(const ImageView& image, int tiles) {
    const int extra = image.width % tiles == 0 && image.height % tiles == 0 ? 0 : 1;
    return {tiles,
            image.type == PixelType::U8 ? 256 : kEqualisedLevels,
            {image.width / tiles + extra, image.height / tiles + extra}};
  }

  std::size_t entries() const { return std::size_t{1} * tiles * tiles * bins; }
};

/// Turns a tile's counts into its running totals, after spreading what exceeds the limit evenly.
struct ClipTiles {
  static constexpr int kThreads = kTeamThreads;
  struct Scratch {};

  std::uint32_t* counts;
  int bins;
  std::uint32_t limit;

  template <class Team>
  LIMEN_HD void operator()(Team& team, Scratch& /*scratch*/, int tile) const {
    std::uint32_t* own = counts + std::int64_t{tile} * bins;
    const std::uint32_t excess =
        team.reduce(bins, [&](int bin) { return own[bin] > limit ? own[bin] - limit : 0; });
    const auto left = static_cast<int>(excess % bins);
    const int pitch = left > 0 ? bins / left : 1;
    team.accumulate(
        bins,
        [&](int bin) {
          return std::min(own[bin], limit) + excess / bins +
                 (bin < left * pitch && bin % pitch == 0 ? 1 : 0);
        },
        [&](int bin, std::uint32_t total, std::uint32_t /*count*/) { own[bin] = total; });
  }
};

/// What a level becomes in the four tiles around a corner, side by side so that one load gets all.
template <class T>
using Corner = std::conditional_t<sizeof(T) == 1, std::uint32_t, std::uint64_t>;

template <class T>
struct GatherCorners {
  EqualisingGrid grid;
  const std::uint32_t* totals;
  Corner<T>* corners;

  LIMEN_HD void operator()(int bin, int corner) const {
    const float scale = std::numeric_limits<T>::max() / static_cast<float>(grid.tile.pixels());
    Corner<T> four = 0;
    for (int i = 0; i < 4; ++i) {
      const int column = replicate(corner % (grid.tiles + 1) - 1 + i % 2, grid.tiles);
      const int row = replicate(corner / (grid.tiles + 1) - 1 + i / 2, grid.tiles);
      const auto total = static_cast<float>(totals[(row * grid.tiles + column) * grid.bins + bin]);
      four |= Corner<T>{saturated<T>(total * scale)} << (8 * sizeof(T) * i);
    }
    corners[corner * grid.bins + bin] = four;
  }
};

template <class T>
struct BlendCorners {
  const Corner<T>* corners;
  int tiles, bins;
  float perColumn, perRow;

  struct Place {
    int corner;
    float share;  ///< Of the tile after the corner.
  };

  /// On a tile's middle, either corner gives that tile alone.
  LIMEN_HD static Place placeOf(float inTiles) {
    return {bitCast<int>(inTiles + 0x1p23F) - bitCast<int>(0x1p23F),
            inTiles - 0.5F - (nearestWhole(inTiles) - 1)};
  }

  LIMEN_HD T operator()(T value, int x, int y) const {
    const auto [column, right] = placeOf(static_cast<float>(x) * perColumn);
    const auto [row, lower] = placeOf(static_cast<float>(y) * perRow);
    // The padding of a row lies past the last corner, and may hold anything.
    const Corner<T> four = corners[(row * (tiles + 1) + (column < tiles ? column : tiles)) * bins +
                                   (value & (bins - 1))];
    const auto at = [four](int i) { return floatOf(static_cast<T>(four >> (8 * sizeof(T) * i))); };
    return saturated<T>((at(0) * (1 - right) + at(1) * right) * (1 - lower) +
                        (at(2) * (1 - right) + at(3) * right) * lower);
  }
};

}  // namespace limen::loops

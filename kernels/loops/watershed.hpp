#pragma once

#include "kernels/loops/atomics.hpp"
#include "kernels/loops/window_rows.hpp"

// A watershed of the distance map. Every pixel climbs to a peak, and basins then merge, round by
// round, wherever the pass between them is nearly as high as the lower peak. Ties go by position,
// so the result does not depend on the order of the work.

namespace limen::loops {

struct Basins {
  /// Outlines follow the grid, which alone makes a distance waver by half a pixel's diagonal.
  static constexpr float kLeastDepth = 0.71F;

  /// The parent of the background.
  static constexpr std::uint32_t kNone = ~0U;

  struct Counts {
    std::uint32_t contacts;
    std::uint32_t merged;
  };

  ImageView heights;
  ImageView parents;
  std::uint64_t* offers;  ///< For each peak, its highest pass, and in the low half the peak beyond.
  std::uint32_t* contacts;  ///< Pixels beside another basin.
  Counts* counts;
  float share;

  LIMEN_HD std::uint32_t indexOf(int x, int y) const {
    return static_cast<std::uint32_t>(y) * heights.paddedWidth() + x;
  }
  LIMEN_HD Point placeOf(std::uint32_t pixel) const {
    return {static_cast<int>(pixel % heights.paddedWidth()),
            static_cast<int>(pixel / heights.paddedWidth())};
  }
  LIMEN_HD std::uint32_t beside(Point place, int dx, int dy) const {
    return indexOf(replicate(place.x + dx, heights.width), replicate(place.y + dy, heights.height));
  }
  LIMEN_HD float heightOf(std::uint32_t pixel) const { return heights.row<float>(0)[pixel]; }
  /// A ridge may run between two pixels. Its two slopes, taken to be alike, tell how high.
  LIMEN_HD float crestOf(std::uint32_t pixel) const {
    const Point place = placeOf(pixel);
    const float height = heightOf(pixel);
    const auto riseAlong = [&](int dx, int dy) {
      const float before = heightOf(beside(place, -dx, -dy));
      const float after = heightOf(beside(place, dx, dy));
      return greater(before, after) <= height ? std::abs(before - after) / 2 : 0;
    };
    return height + greater(riseAlong(1, 0), riseAlong(0, 1));
  }
  LIMEN_HD bool isAbove(std::uint32_t a, std::uint32_t b) const {
    return heightOf(a) > heightOf(b) || (heightOf(a) == heightOf(b) && a < b);
  }

  LIMEN_HD std::uint32_t& parentOf(std::uint32_t pixel) const {
    return parents.row<std::uint32_t>(0)[pixel];
  }

  /// Shortens the way as it goes.
  LIMEN_HD std::uint32_t peakOf(std::uint32_t pixel) const {
    std::uint32_t parent = sharedRead(parentOf(pixel));
    for (std::uint32_t next = 0; (next = sharedRead(parentOf(parent))) != parent; parent = next) {
      sharedWrite(parentOf(pixel), next);
      pixel = parent;
    }
    return parent;
  }

  /// Calls `visit(neighbour, its peak)` for the neighbours whose peak is not `own`.
  template <class Visit>
  LIMEN_HD void forRivals(std::uint32_t pixel, std::uint32_t own, Visit visit) const {
    const Point place = placeOf(pixel);
    LIMEN_FLAT
    for (int i = 0; i < 9; ++i) {
      if (i == 4) continue;
      const std::uint32_t near = beside(place, i % 3 - 1, i / 3 - 1);
      const std::uint32_t parent = sharedRead(parentOf(near));
      if (parent == own || parent == kNone) continue;
      if (const std::uint32_t other = peakOf(near); other != own) visit(near, other);
    }
  }

  /// Contacts lie too far apart for a CPU to guess the next.
  LIMEN_HD void readAheadOf(int contact) const {
    const std::uint32_t later =
        contacts[std::min<std::uint32_t>(contact + 8, counts->contacts - 1)];
    LIMEN_FLAT
    for (int row = -1; row <= 1; ++row) {
      readAhead(&parentOf(later), row * rowBytes());
      readAhead(heights.row<float>(0) + later, row * rowBytes());
    }
  }
  LIMEN_HD std::ptrdiff_t rowBytes() const { return std::ptrdiff_t{4} * heights.paddedWidth(); }

  template <int N>
  LIMEN_HD bool isEmpty(int block, int y) const {
    Loaded<std::uint32_t, N> bits = blockAt<std::uint32_t, N>(heights, block, y);
    readAhead(&blockAt<std::uint32_t, N>(heights, block, y), 2 * rowBytes());
    std::uint32_t any = 0;
    LIMEN_LANES
    for (int i = 0; i < N; ++i) any |= bits[i];
    return any == 0;
  }
};

template <int N>
struct Climb : Basins {
  LIMEN_HD void operator()(int block, int y) const {
    auto& out = blockAt<std::uint32_t, N>(parents, block, y);
    if (isEmpty<N>(block, y)) return out.fill([](int /*i*/) { return kNone; });
    typename WindowRows<float, N, 1>::Copies copies;
    const WindowRows<float, N, 1> window(heights, block, y, 1, copies);
    const int pitch = heights.paddedWidth();
    const int width = heights.width;
    const std::uint32_t first = indexOf(block * N, y);
    // What lies outside the image is given the background's height.
    const float rows[]{static_cast<float>(y > 0), 1, static_cast<float>(y + 1 < heights.height)};
    out.fill([&](int lane) {
      const int x = block * N + lane;
      const float columns[]{static_cast<float>(std::min(x, 1)), 1,
                            static_cast<float>(std::min(width - 1 - x, 1))};
      const float height = window[1][lane + 1];
      // Slopes upward sort as their bits do, and with integers a CPU needs no branches.
      std::int32_t slopes[9];
      std::int32_t steepest = 0;
      LIMEN_FLAT
      for (int i = 0; i < 9; ++i) {
        const float near = window[i / 3][lane + i % 3] * rows[i / 3] * columns[i % 3];
        slopes[i] = bitCast<std::int32_t>((near - height) * (i % 2 == 0 ? 0.70710678F : 1));
        steepest = std::max(steepest, slopes[i]);
      }
      // Of equal ways the first is taken, and the pixel itself is a level one.
      int way = pitch + 1;
      LIMEN_FLAT
      for (int i = 0; i < 9; ++i) {
        const int offset = (i / 3 - 1) * pitch + i % 3 - 1;
        way = std::min(way, offset + static_cast<int>(slopes[i] != steepest) * 4 * pitch);
      }
      const int isOutside = static_cast<int>(height == 0) | static_cast<int>(x >= width);
      return (first + lane + way) | isOutside * kNone;
    });
  }
};

template <int N>
struct PointAtPeaks : Basins {
  LIMEN_HD void operator()(int block, int y) const {
    const std::uint32_t first = indexOf(block * N, y);
    // Ways lead down the image too.
    readAhead(&parentOf(first), 16 * rowBytes());
    if (isEmpty<N>(block, y)) return;
    for (std::uint32_t pixel = first; pixel < first + N; ++pixel) {
      const std::uint32_t parent = sharedRead(parentOf(pixel));
      if (parent == pixel) offers[pixel] = 0;
      if (parent != kNone) sharedWrite(parentOf(pixel), peakOf(pixel));
    }
  }
};

/// A pixel whose way was shortened by another thread may be listed needlessly, which does no harm.
template <int N>
struct ListContacts : Basins {
  LIMEN_HD void operator()(int block, int y) const {
    if (isEmpty<N>(block, y)) return;
    typename WindowRows<std::uint32_t, N, 1>::Copies copies;
    const WindowRows<std::uint32_t, N, 1> window(parents, block, y, 1, copies);
    const int inside = heights.width - block * N;
    Block<std::uint32_t, N> touches;
    touches.fill([&](int lane) {
      const std::uint32_t own = window[1][lane + 1];
      std::uint32_t rivals = 0;
      LIMEN_FLAT
      for (int i = 0; i < 9; ++i) {
        const std::uint32_t near = window[i / 3][lane + i % 3];
        rivals |= near == kNone ? 0 : near ^ own;
      }
      return static_cast<std::uint32_t>(rivals != 0) & static_cast<std::uint32_t>(own != kNone) &
             static_cast<std::uint32_t>(lane < inside);
    });
    std::uint32_t count = 0;
    LIMEN_LANES
    for (int lane = 0; lane < N; ++lane) count += touches[lane];
    if (count == 0) return;
    std::uint32_t next = sharedAdd(counts->contacts, count);
    LIMEN_UNROLL
    for (int lane = 0; lane < N; ++lane) {
      if (touches[lane] != 0) contacts[next++] = indexOf(block * N + lane, y);
    }
  }
};

struct OfferMerges : Basins {
  std::uint32_t* peaks;  ///< Of each contact.

  LIMEN_HD void operator()(int contact, int /*unused*/) const {
    const std::uint32_t pixel = contacts[contact];
    readAheadOf(contact);
    const std::uint32_t peak = peaks[contact] = peakOf(pixel);
    const auto isShallow = [top = crestOf(peak), this](float pass) {
      return top - pass <= std::max(+kLeastDepth, share * top);
    };
    const float crest = crestOf(pixel);
    if (!isShallow(crest)) return;
    forRivals(pixel, peak, [&](std::uint32_t near, std::uint32_t other) {
      if (!isAbove(other, peak)) return;
      if (const float pass = std::min(crest, crestOf(near)); isShallow(pass))
        sharedRaise(offers[peak], std::uint64_t{bitCast<std::uint32_t>(pass)} << 32 | other);
    });
  }
};

struct TakeOffers : Basins {
  const std::uint32_t* peaks;
  std::uint32_t round;

  LIMEN_HD void operator()(int contact, int /*unused*/) const {
    const std::uint64_t offer = offers[peaks[contact]];
    if (offer == 0) return;
    sharedWrite(parentOf(peaks[contact]), static_cast<std::uint32_t>(offer));
    sharedWrite(counts->merged, round);
  }
};

/// The basin with the higher peak gives up the pixels of the cut.
struct CutBasins : Basins {
  ImageView mask;

  LIMEN_HD void operator()(int contact, int /*unused*/) const {
    readAheadOf(contact);
    const std::uint32_t pixel = contacts[contact];
    const std::uint32_t peak = peakOf(pixel);
    const Point place = placeOf(pixel);
    forRivals(pixel, peak, [&](std::uint32_t /*near*/, std::uint32_t other) {
      if (isAbove(peak, other)) mask.row<std::uint8_t>(place.y)[place.x] = 0;
    });
  }
};

}  // namespace limen::loops

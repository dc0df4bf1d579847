#pragma once

#include "kernels/loops/atomics.hpp"
#include "kernels/loops/blocks.hpp"

// A watershed of the distance map. Every pixel climbs to a peak, and basins then merge, round by
// round, wherever the pass between them is nearly as high as the lower peak. Ties go by position,
// so the result does not depend on the order of the work.

namespace limen::loops {

struct Basins {
  /// Outlines follow the grid, which alone makes a distance waver by half a pixel's diagonal.
  static constexpr float kLeastDepth = 0.71F;

  struct Counts {
    std::uint32_t contacts;
    std::uint32_t merged;
  };

  ImageView heights;
  std::uint32_t* parents;
  std::uint64_t* offers;  ///< For each peak, its highest pass, and in the low half the peak beyond.
  std::uint32_t* contacts;  ///< Pixels beside another basin.
  Counts* counts;
  float share;

  LIMEN_HD std::uint32_t indexOf(int x, int y) const {
    return static_cast<std::uint32_t>(y) * heights.paddedWidth() + x;
  }
  LIMEN_HD float heightOf(std::uint32_t pixel) const { return heights.row<float>(0)[pixel]; }
  LIMEN_HD bool isAbove(std::uint32_t a, std::uint32_t b) const {
    return heightOf(a) > heightOf(b) || (heightOf(a) == heightOf(b) && a < b);
  }

  /// Shortens the way as it goes.
  LIMEN_HD std::uint32_t peakOf(std::uint32_t pixel) const {
    std::uint32_t parent = sharedRead(parents[pixel]);
    for (std::uint32_t next = 0; (next = sharedRead(parents[parent])) != parent; parent = next) {
      sharedWrite(parents[pixel], next);
      pixel = parent;
    }
    return parent;
  }

  /// Calls `visit(neighbour, diagonal)` for those that are in the mask.
  template <class Visit>
  LIMEN_HD void forNeighbours(int x, int y, Visit visit) const {
    LIMEN_FLAT
    for (int i = 0; i < 9; ++i) {
      const int nearX = x + i % 3 - 1;
      const int nearY = y + i / 3 - 1;
      if (i != 4 && nearX >= 0 && nearX < heights.width && nearY >= 0 && nearY < heights.height &&
          heightOf(indexOf(nearX, nearY)) > 0)
        visit(indexOf(nearX, nearY), i % 2 == 0);
    }
  }

  /// Calls `visit(neighbour, own peak, its peak)` for the neighbours in other basins.
  template <class Visit>
  LIMEN_HD void forRivals(std::uint32_t pixel, Visit visit) const {
    const std::uint32_t own = peakOf(pixel);
    forNeighbours(static_cast<int>(pixel % heights.paddedWidth()),
                  static_cast<int>(pixel / heights.paddedWidth()),
                  [&](std::uint32_t near, bool /*diagonal*/) {
                    if (sharedRead(parents[near]) == own) return;
                    if (const std::uint32_t other = peakOf(near); other != own)
                      visit(near, own, other);
                  });
  }
};

struct Climb : Basins {
  LIMEN_HD void operator()(int x, int y) const {
    const std::uint32_t pixel = indexOf(x, y);
    const float height = heightOf(pixel);
    if (height == 0) return;
    std::uint32_t parent = pixel;
    float steepest = -1;
    forNeighbours(x, y, [&](std::uint32_t near, bool diagonal) {
      const float slope = (heightOf(near) - height) * (diagonal ? 0.70710678F : 1);
      const bool better = slope > steepest && (slope > 0 || (slope == 0 && near < pixel));
      parent = better ? near : parent;
      steepest = better ? slope : steepest;
    });
    parents[pixel] = parent;
    if (parent == pixel) offers[pixel] = 0;
  }
};

struct PointAtPeaks : Basins {
  LIMEN_HD void operator()(int x, int y) const {
    if (heightOf(indexOf(x, y)) > 0) sharedWrite(parents[indexOf(x, y)], peakOf(indexOf(x, y)));
  }
};

struct ListContacts : Basins {
  LIMEN_HD void operator()(int x, int y) const {
    if (heightOf(indexOf(x, y)) == 0) return;
    bool touches = false;
    forRivals(indexOf(x, y), [&](auto... /*rival*/) { touches = true; });
    if (touches) contacts[sharedAdd(counts->contacts, 1)] = indexOf(x, y);
  }
};

struct OfferMerges : Basins {
  std::uint32_t* peaks;  ///< Of each contact.

  LIMEN_HD void operator()(int contact, int /*unused*/) const {
    const std::uint32_t pixel = contacts[contact];
    peaks[contact] = peakOf(pixel);
    forRivals(pixel, [&](std::uint32_t near, std::uint32_t own, std::uint32_t other) {
      const float pass = std::min(heightOf(pixel), heightOf(near));
      if (isAbove(other, own) &&
          heightOf(own) - pass <= std::max(+kLeastDepth, share * heightOf(own)))
        sharedRaise(offers[own], std::uint64_t{bitCast<std::uint32_t>(pass)} << 32 | other);
    });
  }
};

struct TakeOffers : Basins {
  const std::uint32_t* peaks;
  std::uint32_t round;

  LIMEN_HD void operator()(int contact, int /*unused*/) const {
    const std::uint64_t offer = offers[peaks[contact]];
    if (offer == 0) return;
    sharedWrite(parents[peaks[contact]], static_cast<std::uint32_t>(offer));
    sharedWrite(counts->merged, round);
  }
};

/// The basin with the higher peak gives up the pixels of the cut.
struct CutBasins : Basins {
  ImageView mask;

  LIMEN_HD void operator()(int contact, int /*unused*/) const {
    forRivals(contacts[contact],
              [&](std::uint32_t /*near*/, std::uint32_t own, std::uint32_t other) {
                if (isAbove(own, other)) mask.row<std::uint8_t>(0)[contacts[contact]] = 0;
              });
  }
};

}  // namespace limen::loops

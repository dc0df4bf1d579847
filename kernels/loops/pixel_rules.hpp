#pragma once

#include "kernels/filters.hpp"
#include "kernels/loops/blocks.hpp"
#include "kernels/rules/gradient.hpp"
#include "kernels/shapes.hpp"

// Rules for MapPixels, and other loops that look at one pixel at a time.

namespace limen::loops {

template <class T, int N>
struct Crop {
  ImageView in, out;
  Point corner;

  LIMEN_HD void operator()(int block, int y) const {
    const int down = replicate(corner.y + y, in.height);
    const T* row = in.row<T>(down);
    const int left = corner.x + block * N;
    readAhead(row + left);
    Block<T, N>& to = blockAt<T, N>(out, block, y);
    // The output's padding may take pixels from the next row.
    const int needed = down + 1 < in.height ? std::min(N, out.width - block * N) : N;
    left >= 0 && left + std::max(needed, 1) <= in.width
        ? to.fill([&, from = row + left](int i) { return from[i]; })
        : to.fill([&](int i) { return row[replicate(left + i, in.width)]; });
  }
};

struct Invert {
  /// It takes so little that reading ahead would slow it down.
  static constexpr bool kIsBareCopy = true;

  template <class T>
  LIMEN_HD T operator()(T value) const {
    if constexpr (std::is_floating_point_v<T>) {
      return canonical(0 - value);
    } else {
      return static_cast<T>(~value);
    }
  }
};

/// The sum of eight uniform numbers, which are hashes of the place.
struct AddNoise {
  float deviation;
  std::uint32_t seed;

  LIMEN_HD static std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ bits >> 16;
  }

  template <class T>
  LIMEN_HD T operator()(T value, int x, int y) const {
    const std::uint32_t place = scrambled(scrambled(scrambled(seed) + y) + x);
    int sum = -4 * UINT16_MAX;
    LIMEN_FLAT
    for (std::uint32_t i = 1; i <= 4; ++i) {
      const std::uint32_t two = scrambled(place + i * 0x9E3779B9U);
      sum += static_cast<int>((two & UINT16_MAX) + (two >> 16));
    }
    constexpr float kDeviationOfSum = 53510;
    return saturated<T>(value + static_cast<float>(sum) * (deviation / kDeviationOfSum));
  }
};

struct ToFloat {
  bool takeRoot;

  LIMEN_HD float operator()(double value) const {
    return static_cast<float>(takeRoot ? std::sqrt(value) : value);
  }
};

struct Direction {
  template <class T>
  LIMEN_HD float operator()(T gx, T gy) const {
    return directionDegrees(static_cast<float>(gx), static_cast<float>(gy));
  }
};

struct Quantise {
  double low, perUnit;
  float steps;

  LIMEN_HD std::uint16_t operator()(float value) const {
    const auto step = static_cast<float>((value - low) * perUnit);
    return std::isnan(value) ? 0 : saturated<std::uint16_t>(step < steps ? step : steps) + 1;
  }
};

struct QuantiseOver {
  const FiniteRange* range;
  int levels;

  LIMEN_HD Quantise loaded() const {
    const double low = range->empty() ? 0 : range->low();
    const double span = range->high() - low;
    return {low, span > 0 ? (levels - 2) / span : 0, static_cast<float>(levels - 2)};
  }
};

template <class T>
struct Select {
  T other;
  LIMEN_HD T operator()(T value, std::uint8_t mask) const { return mask != 0 ? value : other; }
};

/// A value for each way that two masks can be set. It takes four pixels at once, so each value
/// is in the top bits of four bytes.
struct Combine {
  std::uint32_t onlyFirst, onlySecond, both;

  /// Sets the top bit of each byte that is not 0.
  LIMEN_HD static std::uint32_t topped(std::uint32_t word) {
    return ((word & 0x7F7F7F7FU) + 0x7F7F7F7FU) | word;
  }

  LIMEN_HD std::uint32_t operator()(std::uint32_t first, std::uint32_t second) const {
    const auto choose = [](std::uint32_t by, std::uint32_t set, std::uint32_t clear) {
      return (by & set) | (~by & clear);
    };
    const std::uint32_t other = topped(second);
    const std::uint32_t tops =
        choose(topped(first), choose(other, both, onlyFirst), other & onlySecond);
    return (tops << 1) - (tops >> 7);
  }
};

struct Agree {
  LIMEN_HD std::uint8_t operator()(std::uint8_t mask, std::uint8_t reference) const {
    const std::uint8_t marked = reference != 0 ? kBoth : kExtra;
    const std::uint8_t unmarked = reference != 0 ? kMissed : kNeither;
    return mask != 0 ? marked : unmarked;
  }
};

struct FlattenByImage {
  Flattening how;

  template <class T>
  LIMEN_HD T operator()(T value, T background) const {
    return saturated<T>(how(value, floatOf(background)));
  }
};

struct FlattenBySurface {
  Surface surface;
  Flattening how;

  template <class T>
  LIMEN_HD T operator()(T value, int x, int y) const {
    return saturated<T>(how(value, surface.at(x, y)));
  }
};

template <bool Divides>
struct FlattenByFit {
  const SurfaceFits* fits;

  LIMEN_HD FlattenBySurface loaded() const {
    const SurfaceFit& fit = fits->closer();
    return {fit.surface, {Divides, fit.level}};
  }
};

template <class T, int N>
struct Render {
  const SurfaceFits* fits;
  ImageView out;

  LIMEN_HD void operator()(int block, int y) const {
    blockAt<T, N>(out, block, y).fill([&, surface = fits->closer().surface](int i) {
      return saturated<T>(surface.at(block * N + i, y));
    });
  }
};

struct PastHalfway {
  float base, sign;

  LIMEN_HD std::uint8_t operator()(float value, float peak) const {
    const float height = sign * (peak - base);
    return maskValue(height > 0 && 2 * sign * (value - base) > height);
  }
};

}  // namespace limen::loops

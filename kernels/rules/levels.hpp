#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "kernels/image.hpp"
#include "kernels/rules/numbers.hpp"
#include "kernels/rules/otsu.hpp"

namespace limen {

enum class Foreground : std::uint8_t { Bright, Dark };

/// A NaN level, which stands for "there is none", and a NaN pixel both give background.
LIMEN_HD bool isForeground(float value, float level, Foreground foreground) {
  return foreground == Foreground::Bright ? value > level : value <= level;
}

/// The least and greatest finite value. All-zero bytes are the empty range, and ranges merge by
/// taking the maximum of each field, so that atomics can build one.
struct FiniteRange {
  std::uint32_t invertedLowKey = 0;
  std::uint32_t highKey = 0;

  LIMEN_HD FiniteRange operator+(FiniteRange other) const {
    return {greater(invertedLowKey, other.invertedLowKey), greater(highKey, other.highKey)};
  }
  LIMEN_HD void add(float value) {
    // Adding zero turns -0 into +0.
    const std::uint32_t key = orderedKey(value + 0.0F);
    // Without a branch, a CPU can use its vectors.
    const std::uint32_t finite =
        0 - std::uint32_t{(bitCast<std::uint32_t>(value) << 1) < 0xFF000000};
    *this = *this + FiniteRange{~key & finite, key & finite};
  }
  LIMEN_HD bool empty() const { return highKey == 0; }
  LIMEN_HD float low() const { return empty() ? kNaN : fromOrderedKey(~invertedLowKey); }
  LIMEN_HD float high() const { return empty() ? kNaN : fromOrderedKey(highKey); }
};

constexpr int kWideBins = 1 << 16;

LIMEN_HD constexpr int binCountOf(PixelType type) {
  return type == PixelType::U8 ? 256 : kWideBins;
}

/// Maps values to histogram bins: integers to themselves, floats evenly over their finite range.
class Binning {
 public:
  Binning() = default;
  LIMEN_HD Binning(PixelType type, FiniteRange range)
      : real_(type == PixelType::F32), range_(range) {
    if (!real_) return;
    low_ = range.low();
    const double span = range.high() - low_;
    width_ = span / kWideBins;
    perUnit_ = span > 0 ? kWideBins / span : 0;
  }

  /// Negative for a value that is not counted.
  template <class T>
  LIMEN_HD int binOf(T value) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(value)) return -1;
      return std::min(static_cast<int>((value - low_) * perUnit_), kWideBins - 1);
    } else {
      return value;
    }
  }

  /// The greatest value in a bin or below it, so that `value > level` agrees with the bins.
  LIMEN_HD float levelOf(int bin) const {
    if (!real_) return static_cast<float>(bin);
    std::uint32_t inside = ~range_.invertedLowKey;
    std::uint32_t beyond = range_.highKey + 1;
    while (beyond - inside > 1) {
      const std::uint32_t middle = inside + (beyond - inside) / 2;
      (binOf(fromOrderedKey(middle)) <= bin ? inside : beyond) = middle;
    }
    return fromOrderedKey(inside);
  }

  LIMEN_HD float levelOf(const Split& split) const {
    return split.exists() ? levelOf(static_cast<int>(split.level)) : kNaN;
  }

  /// The value in the middle of a bin, which may be fractional, such as a class mean.
  LIMEN_HD double centreOf(double bin) const { return real_ ? low_ + (bin + 0.5) * width_ : bin; }
  LIMEN_HD bool isReal() const { return real_; }
  LIMEN_HD FiniteRange range() const { return range_; }
  LIMEN_HD double width() const { return width_; }

 private:
  bool real_ = false;
  FiniteRange range_;
  double low_ = 0;
  double width_ = 1;
  double perUnit_ = 1;
};

/// A histogram in a back end's memory. It starts as zero bytes, and only the bins that the
/// pixel type needs are allocated.
struct LevelCounts {
  FiniteRange range;  ///< Of float images only.
  alignas(128) std::uint32_t counts[kWideBins];

  static constexpr std::size_t bytesFor(PixelType type) {
    return offsetof(LevelCounts, counts) + binCountOf(type) * sizeof(std::uint32_t);
  }
};

}  // namespace limen

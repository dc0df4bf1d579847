#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernels/image.hpp"
#include "kernels/rules/gradient.hpp"
#include "kernels/rules/otsu.hpp"

namespace limen {

/// Thresholds in the units that users type. A negative one is to be chosen automatically.
struct Thresholds {
  static constexpr double kAutomatic = -1;

  double low = kAutomatic;
  double high = kAutomatic;

  /// Completes the pair, given the high threshold to use if none was typed.
  LIMEN_HD Thresholds completedWith(double automaticHigh) const {
    const double chosenHigh = high < 0 ? std::max(automaticHigh, low) : high;
    return {low < 0 ? chosenHigh / 2 : low, chosenHigh};
  }
};

/// The stored magnitude that a ridge must exceed to pass a threshold.
template <class Magnitude>
LIMEN_HD Magnitude magnitudeCut(double threshold, Sobel sobel) {
  const double scaled = threshold * sobel.scale();
  const double cut = sobel.squared() ? scaled * scaled : scaled;
  if constexpr (std::is_floating_point_v<Magnitude>) {
    return cut;
  } else {
    constexpr double kBeyondAll = sizeof(Magnitude) == 4 ? 0x1p30 : 0x1p62;
    return static_cast<Magnitude>(cut < kBeyondAll ? cut : kBeyondAll);
  }
}

/// Ridge magnitudes are counted as whole numbers below 2^23, rounded up to 13 significant bits.
/// That keeps a bin's edge a threshold that can be typed, and needs no pass to find their range.
struct RidgeBins {
  static constexpr int kMantissaBits = 12;
  static constexpr int kLevelBits = 23;
  static constexpr int kExactBelow = 2 << kMantissaBits;
  static constexpr int kCount = ((kLevelBits - kMantissaBits + 1) << kMantissaBits) + 1;

  /// How many bins the ridges of an image can reach.
  static constexpr int countFor(PixelType source, int aperture) {
    if (source != PixelType::U8) return kCount;
    return aperture == 3 ? 2048 : 2 * kExactBelow;
  }

  LIMEN_HD static int binOf(std::uint32_t level) {
    if (level < kExactBelow) return static_cast<int>(level);
    // A float has this layout already: an exponent, then the leading bits of the mantissa.
    constexpr int kDropped = 23 - kMantissaBits;
    const auto bits = bitCast<std::uint32_t>(static_cast<float>(level));
    return static_cast<int>((bits + (1U << kDropped) - 1) >> kDropped) -
           ((127 + kMantissaBits - 1) << kMantissaBits);
  }

  /// The greatest level in a bin.
  LIMEN_HD std::uint32_t operator()(int bin) const {
    if (bin < kExactBelow) return bin;
    constexpr std::uint32_t kLeadingOne = 1U << kMantissaBits;
    return (kLeadingOne + bin % kLeadingOne) << ((bin >> kMantissaBits) - 1);
  }
};

/// A magnitude rounded up to a whole number, after multiplying by `scale`.
template <class Magnitude>
LIMEN_HD std::uint32_t ridgeLevel(Magnitude stored, bool squared, double scale) {
  if constexpr (sizeof(Magnitude) == 4) {
    // Those of 8-bit images. The last step corrects a root that is only roughly right.
    const auto real = static_cast<float>(stored);
    const auto nearest = static_cast<Magnitude>(nearestWhole(roughRoot(real)));
    return static_cast<std::uint32_t>(squared ? nearest + (nearest * nearest < stored ? 1 : 0)
                                              : stored);
  } else {
    const auto real = static_cast<double>(stored);
    return static_cast<std::uint32_t>(std::ceil((squared ? std::sqrt(real) : real) * scale));
  }
}

/// What a back end learns about the ridges in order to choose thresholds. Starts as zero bytes.
struct RidgeSurvey {
  Thresholds chosen;
  double peak;  ///< The greatest stored magnitude. Only float images need it.
  std::uint64_t counts[RidgeBins::kCount];

  static constexpr std::size_t bytesFor(int bins) {
    return offsetof(RidgeSurvey, counts) + bins * sizeof(std::uint64_t);
  }

  /// The power of two that spreads a float image's magnitudes over the bins.
  LIMEN_HD double scale(bool squared) const {
    if (peak == 0) return 1;
    int exponent = 0;
    frexp(squared ? std::sqrt(peak) : peak, &exponent);
    return ldexp(1.0, RidgeBins::kLevelBits - exponent);
  }

  /// Where all ridges are equally strong there is no split, and all of them become edges.
  LIMEN_HD void choose(const Split& split, Thresholds typed, Sobel sobel) {
    chosen = typed.completedWith(split.level / (scale(sobel.squared()) * sobel.scale()));
  }
};

/// Thresholds that are known now, or that a survey will hold by the time they are read.
struct ThresholdSource {
  Thresholds typed;
  const RidgeSurvey* survey = nullptr;

  LIMEN_HD Thresholds get() const { return survey != nullptr ? survey->chosen : typed; }
};

/// What hysteresis tells the host.
struct EdgeReport {
  Thresholds thresholds;
  std::uint64_t count = 0;
};

}  // namespace limen

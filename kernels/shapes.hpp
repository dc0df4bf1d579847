#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/image.hpp"

namespace limen {

/// Distances stop growing here.
constexpr int kMaxDistance = 32000;

/// Pixels side by side that have one label, with the values of another image under them.
struct Run {
  std::int32_t label;
  std::int32_t y;
  std::int32_t first;
  std::int32_t end;
  /// NaN is left out of these.
  double sum;
  std::int32_t counted;
  float least;
  float greatest;
};

/// How the objects of a result pair up with those of a reference.
struct Matching {
  std::uint32_t found;
  std::uint32_t expected;
  /// Pairs that share more than half of their union, which no object can do twice.
  std::uint32_t matched;
};

/// The values of a comparison with a reference.
enum Agreement : std::uint8_t { kNeither = 0, kMissed = 85, kExtra = 170, kBoth = 255 };

/// A back end's operations on objects. Masks are uint8, set where they are not 0.
class Shapes {
 public:
  Shapes() = default;
  Shapes(const Shapes&) = delete;
  Shapes& operator=(const Shapes&) = delete;
  virtual ~Shapes() = default;

  /// The exact distance to the nearest pixel that is not set, as float32.
  virtual Image distance(const Image& mask) = 0;
  /// Cuts the mask at necks that are narrower than the parts on both sides by more than `share`.
  virtual Image split(const Image& mask, float share) = 0;
  /// Replaces each label with its entry. There is one for 0 too.
  virtual Image paint(const Image& labels, std::span<const std::uint8_t> values) = 0;
  /// In any order. Waits.
  virtual std::vector<Run> runs(const Image& labels, const Image& values) = 0;
  /// In the reference, which may be of any type, each value above 0 is an object. Waits.
  virtual Matching match(const Image& labels, const Image& reference) = 0;
  /// An Agreement for each pixel.
  virtual Image compare(const Image& mask, const Image& reference) = 0;
};

}  // namespace limen

#pragma once

#include <cstdint>
#include <memory>

#include "kernels/image.hpp"
#include "kernels/rules/background.hpp"
#include "kernels/rules/gray.hpp"
#include "kernels/rules/levels.hpp"
#include "kernels/rules/local_levels.hpp"

namespace limen {

constexpr int kMaxWindowRadius = 500;
constexpr int kMaxMedianRadius = 7;
/// What `equalise` takes in place of a uint8 image: uint16 values below this.
constexpr int kEqualisedLevels = 4096;

enum class Extreme : std::uint8_t { Least, Greatest };
enum class Logic : std::uint8_t { And, Or, Xor, AndNot };

/// Where a range is not to be the image's own. NaN leaves an end alone.
struct Ends {
  float low = kNaN;
  float leastHigh = kNaN;
};

struct Quantised {
  Image image;
  /// In the back end's memory.
  std::shared_ptr<FiniteRange> range;
};

/// A back end's operations on one-channel images of uint8, uint16 or float32, unless they say
/// otherwise. Windows are square, and repeat the image's edge. Masks are uint8, set where not 0.
class Filters {
 public:
  Filters() = default;
  Filters(const Filters&) = delete;
  Filters& operator=(const Filters&) = delete;
  virtual ~Filters() = default;

  /// The part may reach beyond the image.
  virtual Image crop(const Image& image, Rect part) = 0;
  /// Subtracts from the type's greatest value, or negates a float.
  virtual Image invert(const Image& image) = 0;
  /// The values of any type as float32, or their square roots.
  virtual Image toFloat(const Image& image, bool takeRoot) = 0;
  /// Of a gradient's two parts, in degrees, as float32.
  virtual Image direction(const Image& gx, const Image& gy) = 0;
  /// As uint16, with the least finite value at 1 and the greatest at `levels` - 1. NaN becomes 0.
  virtual Quantised quantise(const Image& image, int levels, Ends ends) = 0;
  /// The image where the mask is set, and `other` elsewhere.
  virtual Image select(const Image& mask, const Image& image, float other) = 0;
  virtual Image combine(const Image& first, const Image& second, Logic logic) = 0;

  /// Nearly normal, and the same for the same seed and place.
  virtual Image addNoise(const Image& image, float deviation, std::uint32_t seed) = 0;

  virtual Image removeSpikes(const Image& image, float sharpness) = 0;
  virtual Image median(const Image& image, int radius) = 0;
  /// NaN is passed over.
  virtual Image extreme(const Image& image, int radius, Extreme which) = 0;
  /// These two take integers only.
  virtual Image mean(const Image& image, int radius) = 0;
  virtual Image localMask(const Image& image, int radius, const LocalRule& rule) = 0;
  /// CLAHE.
  virtual Image equalise(const Image& image, int tiles, double clipLimit) = 0;

  /// The background is of the image's type.
  virtual Image flatten(const Image& image, const Image& background, Flattening how) = 0;
  /// In the back end's memory. A colour source is turned gray on the way.
  virtual std::shared_ptr<SurfaceFits> fitSurface(const Image& source, GrayRule rule) = 0;
  virtual Image flatten(const Image& image, const SurfaceFits* background, bool divides) = 0;
  virtual Image render(const SurfaceFits* background, Size size, PixelType type) = 0;
  /// A mask of the pixels that are more than half way from `base` to `peaks`, on this side of it.
  virtual Image pastHalfway(const Image& image, const Image& peaks, float base,
                            Foreground side) = 0;
};

}  // namespace limen

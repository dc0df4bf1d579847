#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "kernels/image.hpp"
#include "kernels/rules/tiles.hpp"

namespace limen {

constexpr int kMaxClasses = 5;
constexpr int kMaxCuts = kMaxClasses - 1;

enum class Method : std::uint8_t {
  Otsu,
  Manual,
  Triangle,
  Yen,
  Li,
  IsoData,
  Mean,
  MaxEntropy,
  Moments,
  Huang
};

/// A few numbers that the host may read once `Backend::finish` has returned.
template <class T>
using Report = std::shared_ptr<T>;

struct Threshold {
  Image mask;
  Report<float> level;  ///< NaN if the image is constant.
};

struct Classified {
  Image image;  ///< Each pixel's class, spread from 0 to 255.
  /// Rising. Those beyond the classes that were asked for, or that the image has, are NaN.
  Report<std::array<float, kMaxCuts>> levels;
};

struct TileThreshold {
  Image mask;
  Image levels;  ///< One pixel for each tile.
  Report<bool> hasContrast;
  std::shared_ptr<TileGuide> guides;  ///< For each tile, in the back end's memory.
};

/// A back end's ways to choose levels for a gray image from its histogram. A level is the greatest
/// value of the darker class. The method must not be manual.
class Levels {
 public:
  Levels() = default;
  Levels(const Levels&) = delete;
  Levels& operator=(const Levels&) = delete;
  virtual ~Levels() = default;

  /// From counts in the back end's memory. NaN for a constant image. Waits for the result.
  virtual float choose(const LevelCounts* counts, PixelType type, Method method) = 0;
  virtual Threshold threshold(const Image& gray, Method method, Foreground foreground) = 0;
  /// At the levels that maximise the variance between the classes.
  virtual Classified classify(const Image& gray, int classes) = 0;
  virtual TileThreshold tileOtsu(const Image& gray, int tileSize, float contrast,
                                 Foreground foreground) = 0;
};

}  // namespace limen

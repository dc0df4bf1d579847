#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/stream.cuh"

// Each of these queues its kernels and returns, unless it says that it waits.

namespace limen::cuda {

void gray(Context context, const ImageView& source, GrayRule rule, const ImageView& out);
void blur(Context context, const ImageView& gray, const Taps& taps, const ImageView& out);
void gradient(Context context, const ImageView& gray, const Gradient& out);
void thin(Context context, const Gradient& gradient, const ImageView& out);
void thin(Context context, const RidgeChain& chain, const ImageView& out);

bool blursInChain(const Taps& taps, PixelType type);
void chooseThresholds(Context context, const Ridges& ridges, Thresholds typed, RidgeSurvey* survey);
void hysteresis(Context context, const Ridges& ridges, ThresholdSource thresholds,
                const ImageView& mask, EdgeReport* report);

/// To all finite values of the image. The range is in device memory.
void widenRange(Context context, const ImageView& gray, FiniteRange* range);
void mask(Context context, const ImageView& gray, float level, Foreground foreground,
          const ImageView& out);
/// The level is in device memory.
void maskAt(Context context, const ImageView& gray, const float* level, Foreground foreground,
            const ImageView& out);
void chooseOtsu(Context context, PixelType type, const LevelCounts* counts, float* level,
                float* report);
void measureTiles(Context context, const ImageView& gray, TileGrid grid, MeasuredTiles out);
void lendGuides(Context context, const TileField& field, TileLines lines);

class LevelCounter {
 public:
  std::shared_ptr<LevelCounts> operator()(Context context, const ImageView& gray);
  /// For uint16 colour, which it also turns into `gray`.
  std::shared_ptr<LevelCounts> operator()(Context context, const ImageView& source, GrayRule rule,
                                          const ImageView& gray);

 private:
  template <class T, template <class> class Pixels>
  std::shared_ptr<LevelCounts> count(Context context, Pixels<T> pixels);

  /// Each run clears one for the next, which spares that a kernel before its first.
  std::shared_ptr<LevelCounts> cleared_;
};

/// Gray, histogram, level and mask of an 8-bit image in one kernel.
class FusedOtsu {
 public:
  void operator()(Context context, const ImageView& source, GrayRule rule, Foreground foreground,
                  const Threshold& out);

 private:
  /// Two histograms. Each run fills one and clears the other, so none needs a kernel to clear it.
  std::shared_ptr<std::uint64_t> histograms_;
  int current_ = 0;
  int keptLimit_ = 0;
};

/// Waits for `count`, which is in memory that the host can read.
void label(Context context, const ImageView& mask, Connectivity connectivity, std::uint32_t* count,
           Objects& objects);

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context);
std::unique_ptr<Levels> makeLevels(Backend& backend, Context context);
std::unique_ptr<Shapes> makeShapes(Backend& backend, Context context);

}  // namespace limen::cuda

#include "kernels/cpu/thresholds.hpp"
#include "kernels/cpu/tiles.hpp"
#include "kernels/cpu/tools.hpp"
#include "kernels/portable_levels.hpp"

namespace limen::cpu {

void chooseOtsu(Context context, PixelType type, const LevelCounts* counts, float* level,
                float* report) {
  *level = *report = otsuLevel(context, type, *counts);
}

void maskAt(Context context, const ImageView& gray, const float* level, Foreground foreground,
            const ImageView& out) {
  mask(context, gray, *level, foreground, out);
}

std::unique_ptr<Levels> makeLevels(Backend& backend, Context context) {
  return std::make_unique<PortableLevels<Context>>(backend, context);
}

}  // namespace limen::cpu

#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/context.hpp"

namespace limen::cpu {

FiniteRange rangeOf(const ImageView& gray);
void widenRange(Context context, const ImageView& gray, FiniteRange* range);

/// Adds a gray image's pixels to `counts`.
void countLevels(Context context, const ImageView& gray, LevelCounts& counts);

/// The same for a colour image of integers, whose gray is left in `gray`.
void countLevels(Context context, const ImageView& source, GrayRule rule, const ImageView& gray,
                 LevelCounts& counts);

float otsuLevel(Context context, PixelType type, const LevelCounts& counted);
/// `gray` and `out` may be the same image.
void mask(Context context, const ImageView& gray, float level, Foreground foreground,
          const ImageView& out);

}  // namespace limen::cpu

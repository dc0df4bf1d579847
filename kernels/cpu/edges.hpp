#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/context.hpp"

namespace limen::cpu {

void gray(Context context, const ImageView& source, GrayRule rule, const ImageView& out);
void blur(Context context, const Image& gray, const Taps& taps, const ImageView& out);
void gradient(Context context, const Image& gray, const Gradient& out);
void thin(Context context, const Gradient& gradient, const ImageView& out);
void thin(Context context, const RidgeChain& chain, const ImageView& out);
void chooseThresholds(Context context, const Ridges& ridges, Thresholds typed, RidgeSurvey& survey);
/// Returns the number of edge pixels.
std::uint64_t hysteresis(Context context, const Ridges& ridges, Thresholds thresholds,
                         const ImageView& mask);

}  // namespace limen::cpu

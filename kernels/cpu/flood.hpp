#pragma once

#include "kernels/cpu/bit_plane.hpp"
#include "kernels/cpu/context.hpp"

// Hysteresis on bits: `edges` starts as the strong pixels and grows through `candidates`.

namespace limen::cpu {

/// Floods one strip completely, touching no row outside it.
void floodWithin(Strip strip, const BitPlane& candidates, const BitPlane& edges);

/// Completes the flood once every strip of the image has had its own.
void floodAcrossStrips(Context context, Size size, const BitPlane& candidates, const BitPlane& edges);

}  // namespace limen::cpu

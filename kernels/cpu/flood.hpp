#pragma once

#include "kernels/cpu/bit_plane.hpp"
#include "kernels/cpu/context.hpp"

// Hysteresis on bits: `edges` starts as the strong pixels and grows through `candidates`.

namespace limen::cpu {

/// Floods one strip, touching no row outside it. False if it gave up on very long chains.
bool floodWithin(Strip strip, const BitPlane& candidates, const BitPlane& edges);

/// Completes the flood once every strip has had its own.
void finishFlood(Context context, Size size, const BitPlane& candidates, const BitPlane& edges,
                 bool stripsComplete);

}  // namespace limen::cpu

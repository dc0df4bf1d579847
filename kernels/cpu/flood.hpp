#pragma once

#include "kernels/cpu/bit_plane.hpp"
#include "kernels/cpu/context.hpp"

// Hysteresis on bits: `edges` starts as the strong pixels and grows through `candidates`.

namespace limen::cpu {

/// Adds to `edges` every candidate that is joined to one of them.
void flood(Context context, Size size, const BitPlane& candidates, const BitPlane& edges);

}  // namespace limen::cpu

#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/context.hpp"

namespace limen::cpu {

/// Fills in `objects`, whose label image is allocated already.
void label(Context context, const ImageView& mask, Connectivity connectivity, Objects& objects);

}  // namespace limen::cpu

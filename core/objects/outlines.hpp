#pragma once

#include <span>
#include <vector>

#include "kernels/shapes.hpp"

namespace limen {

/// The corners of a closed path along the edges of pixels. Pixel (x, y) reaches to (x + 1, y + 1).
using Ring = std::vector<Point>;
/// An outer ring, then its holes. No ring touches itself, as GIS programs demand.
using Polygon = std::vector<Ring>;

/// Several, where parts of the object touch only at corners. The runs are in raster order.
std::vector<Polygon> outlineOf(std::span<const Run> runs);

}  // namespace limen

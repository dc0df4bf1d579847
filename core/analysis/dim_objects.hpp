#pragma once

#include "core/analysis/evidence.hpp"

namespace limen {

/// A few bright objects may draw a level past many dim ones. If so, this moves it toward the
/// background, as far as what it takes in stands clear of the noise.
Cut withDimObjects(Backend& backend, const Image& gray, const Histogram& histogram, Cut cut);

}  // namespace limen

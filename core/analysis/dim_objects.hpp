#pragma once

#include "core/analysis/evidence.hpp"

namespace limen {

/// A few bright objects may draw a level past many dim ones. If so, this moves it toward the
/// background, as far as what it takes in stands clear of the noise.
Cut withDimObjects(Backend& backend, const Image& gray, const Histogram& histogram, Cut cut);

/// A few specks, such as a cosmic ray's, may be so extreme that a level parts only them from the
/// rest. If that rest holds more and larger objects, this is the cut for those.
std::optional<Cut> cutBehindSpecks(Backend& backend, const Image& gray, const Histogram& histogram,
                                   float level, std::optional<Foreground> side);

}  // namespace limen

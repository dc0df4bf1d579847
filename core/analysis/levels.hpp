#pragma once

#include "kernels/backend.hpp"

// What a histogram says of its image.

namespace limen {

DenseBins<std::uint64_t> binsOf(const Histogram& histogram);

/// The value that this share of the counted pixels do not exceed. NaN if there are none.
double quantileOf(const Histogram& histogram, double share);
double meanOf(const Histogram& histogram);
/// Of the finite values, or 0.
float leastOf(const Histogram& histogram);
float greatestOf(const Histogram& histogram);

/// A float image spread over uint16, for the filters that take integers. Others stay as they are.
Image asWholeNumbers(Backend& backend, const Image& gray);

}  // namespace limen

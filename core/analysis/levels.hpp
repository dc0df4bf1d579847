#pragma once

#include <cstdint>
#include <vector>

#include "kernels/backend.hpp"

// Choosing global thresholds from a histogram. A level is the greatest value of the darker class.

namespace limen {

enum class Method : std::uint8_t {
  Otsu,
  Manual,
  Triangle,
  Yen,
  Li,
  IsoData,
  Mean,
  MaxEntropy,
  Moments,
  Huang
};

/// NaN for a constant image. The method must not be manual.
float levelBy(Method method, const Histogram& histogram);

/// The rising levels that maximise the variance between the classes. There are fewer if the image
/// has fewer values than classes.
std::vector<float> multiOtsuLevels(const Histogram& histogram, int classes);

/// The value that this share of the counted pixels do not exceed. NaN if there are none.
double quantileOf(const Histogram& histogram, double share);
double meanOf(const Histogram& histogram);
/// Of the finite values, or 0.
float leastOf(const Histogram& histogram);
float greatestOf(const Histogram& histogram);

/// A float image spread over uint16, for the filters that take integers. Others stay as they are.
Image asWholeNumbers(Backend& backend, const Image& gray);

}  // namespace limen

#include "kernels/rules/gaussian.hpp"

#include <cmath>

namespace limen {

int blurSizeFor(double sigma, PixelType type) {
  const double widthInSigmas = type == PixelType::U8 ? 6 : 8;
  return static_cast<int>(std::nearbyint(widthInSigmas * sigma + 1)) | 1;
}

Taps Taps::gaussian(double sigma, int size, PixelType type) {
  if (sigma <= 0) return {};
  const int radius = (size == 0 ? blurSizeFor(sigma, type) : size) / 2;
  const auto bell = [sigma](int offset) {
    return std::exp(-0.5 * (offset / sigma) * (offset / sigma));
  };
  double total = 0;
  for (int offset = radius; offset > 0; --offset) total += 2 * bell(offset);
  total += 1;

  const bool whole = type != PixelType::F32;
  const double one = whole ? std::ldexp(1, 8 * bytesOf(type)) : 1;
  Taps taps{std::vector<float>(radius + 1)};
  double carried = 0;
  double centre = one;
  for (int offset = radius; offset > 0; --offset) {
    const double wanted = bell(offset) / total * one + carried;
    const double weight = whole ? std::nearbyint(wanted) : wanted;
    carried = wanted - weight;
    centre -= 2 * weight;
    taps.weights[offset] = static_cast<float>(weight);
  }
  taps.weights[0] = static_cast<float>(centre);
  while (taps.weights.back() == 0) taps.weights.pop_back();
  return taps;
}

}  // namespace limen

#include "core/analysis/samples.hpp"

#include <algorithm>
#include <cmath>

namespace limen {

Samples Samples::of(Backend& backend, const Image& source, int side, GrayRule rule) {
  const Size size{std::min(side, source.width), std::min(side, source.height)};
  const double across = 1.0 * source.width / size.width;
  const double down = 1.0 * source.height / size.height;
  return Samples{source.size(), {size, {across / 2, down / 2}, {across, 0}, {0, down}}, {}}.again(
      backend, source, {}, rule);
}

Samples Samples::again(Backend& backend, const Image& source, Point shift, GrayRule rule) const {
  std::vector<double> read =
      backend.sample({.image = source, .origin = {-shift.x, -shift.y}}, grid);
  for (std::size_t i = 0; source.channels == 3 && i < read.size() / 3; ++i) {
    const double* rgb = &read[3 * i];
    read[i] = std::isnan(rgb[0]) ? rgb[0] : withPixelType(source.type, [&]<class T>(T) -> double {
      return rule(static_cast<T>(rgb[0]), static_cast<T>(rgb[1]), static_cast<T>(rgb[2]));
    });
  }
  read.resize(grid.size.pixels());
  return {image, grid, std::move(read), source.type == PixelType::F32 ? 0.0 : 1.0};
}

double Samples::mean() const {
  double sum = 0;
  int count = 0;
  for (const double value : values) {
    sum += std::isfinite(value) ? value : 0;
    count += std::isfinite(value) ? 1 : 0;
  }
  return sum / std::max(count, 1);
}

double medianOf(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace limen

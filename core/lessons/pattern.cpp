#include "core/lessons/pattern.hpp"

#include <numbers>

#include "core/errors.hpp"
#include "kernels/backend.hpp"

namespace limen {
namespace {

/// The share of a pixel that lies within an outline, from its distance to that.
double covered(double inside) { return std::clamp(inside + 0.5, 0.0, 1.0); }

/// From 0 to 1, with the middle of the image at 0, 0.
double brightnessOf(const Pattern& pattern, double x, double y) {
  using Shape = Pattern::Shape;
  constexpr double kSpacing = Pattern::kSide / 4.0;
  const double size = pattern.size;
  switch (pattern.shape) {
    case Shape::Step: return covered(x);
    case Shape::Ramp: return std::clamp(x / size + 0.5, 0.0, 1.0);
    case Shape::Disc: return covered(size - std::hypot(x, y));
    case Shape::ZonePlate:
      return (1 + std::cos(std::numbers::pi * (x * x + y * y) / (size * Pattern::kSide / 2))) / 2;
    default:
      return covered(size - std::hypot(std::remainder(x + kSpacing / 2, kSpacing),
                                       std::remainder(y + kSpacing / 2, kSpacing)));
  }
}

}  // namespace

Pattern Pattern::named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throwUnknown("pattern", name, {kNames.begin(), kNames.end()});
  Pattern pattern{static_cast<Shape>(found - kNames.begin())};
  if (pattern.shape == Shape::ZonePlate) pattern.size = 4;
  if (pattern.shape >= Shape::TwoClasses)
    pattern = {pattern.shape, 80, 18, 0, pattern.shape == Shape::TwoClasses ? 15 : 3};
  return pattern;
}

std::vector<Pattern::Knob> Pattern::knobs() const {
  const auto knob = [](std::string_view key, std::string_view label, double least, double most,
                       int Pattern::* member) {
    return Knob{
        {.key = key, .label = label, .help = {}, .minimum = least, .maximum = most, .whole = true},
        member};
  };
  std::vector<Knob> all{knob("contrast", "Contrast", 0, 255, &Pattern::contrast)};
  if (shape == Shape::Ramp) all.push_back(knob("size", "Width", 1, 256, &Pattern::size));
  if (shape == Shape::Disc) all.push_back(knob("size", "Radius", 1, 120, &Pattern::size));
  if (shape == Shape::ZonePlate)
    all.push_back(knob("size", "Finest period", 2, 32, &Pattern::size));
  if (shape >= Shape::TwoClasses) all.push_back(knob("size", "Radius", 1, 32, &Pattern::size));
  if (shape != Shape::Disc && shape != Shape::ZonePlate)
    all.push_back(knob("angle", "Angle", 0, 360, &Pattern::angle));
  all.push_back(knob("noise", "Noise", 0, 60, &Pattern::noise));
  return all;
}

Image Pattern::render() const {
  const Image image = Image::onHost({kSide, kSide}, PixelType::U8);
  const double cosine = std::cos(angle * std::numbers::pi / 180);
  const double sine = std::sin(angle * std::numbers::pi / 180);
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const double right = column - (kSide - 1) / 2.0;
      const double down = row - (kSide - 1) / 2.0;
      const double x = right * cosine + down * sine;
      double value = 128 + contrast * (brightnessOf(*this, x, down * cosine - right * sine) - 0.5);
      if (shape == Shape::UnevenLight) value *= 0.9 + x / kSide;
      image.row<std::uint8_t>(row)[column] =
          static_cast<std::uint8_t>(std::clamp(std::round(value), 0.0, 255.0));
    }
  }
  return makeCpuBackend(1)->filters().addNoise(image, static_cast<float>(noise), 0);
}

}  // namespace limen

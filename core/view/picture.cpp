#include "core/view/picture.hpp"

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

/// From a sample of the pixels, which is quick enough for every frame.
Range sampledRange(const Value& value, double saturated, Backend& backend) {
  constexpr int kMostSamples = 199;
  const Size size{std::min(value.image.width, kMostSamples),
                  std::min(value.image.height, kMostSamples)};
  std::vector<double> samples =
      backend.sample({value.image, value.squared()}, {size,
                                                      {},
                                                      {1.0 * value.image.width / size.width, 0},
                                                      {0, 1.0 * value.image.height / size.height}});
  const bool fromZero =
      value.kind == Kind::Gradient || value.kind == Kind::Ridges || value.kind == Kind::Signed;
  std::erase_if(samples,
                [&](double sample) { return !std::isfinite(sample) || (fromZero && sample == 0); });
  if (samples.empty()) return {value.kind == Kind::Signed ? -1.0 : 0.0, 1};
  if (fromZero)
    std::ranges::transform(samples, samples.begin(),
                           [](double sample) { return std::abs(sample); });

  const auto quantile = [&](double share) {
    const auto rank =
        samples.begin() + std::lround(share * static_cast<double>(samples.size() - 1));
    std::nth_element(samples.begin(), rank, samples.end());
    return *rank;
  };
  if (fromZero) {
    const double high = quantile(1 - 10 * saturated);
    return {value.kind == Kind::Signed ? -high : 0, high};
  }
  // A few hot pixels should not darken the rest, unless they are all there is to see.
  Range range{quantile(saturated), quantile(1 - saturated)};
  if (range.low == range.high) range = {quantile(0), quantile(1)};
  return range.low < range.high ? range
                                : Range{range.low, range.low + std::max(std::abs(range.low), 1.0)};
}

Range suitableRange(const Value& value, Backend& backend) {
  if (value.kind == Kind::Direction) return {-180, 180};
  if (value.kind == Kind::Fates) return {0, 5};
  if (value.image.type == PixelType::U8 || value.kind == Kind::Labels) return {0, 255};
  return sampledRange(value, 0.0005, backend);
}

}  // namespace

Range Picture::stretchedRange(Backend& backend) const {
  return sampledRange(value_, 0.005, backend);
}

Picture::Picture(Value value, Size extent, Backend& backend)
    : value_(std::move(value)),
      extent_(extent),
      range_(suitableRange(value_, backend)),
      levels_{value_.image} {}

ColourMap Picture::usualMap() const {
  if (value_.kind == Kind::Direction) return ColourMap::Wheel;
  if (value_.kind == Kind::Agreement) return ColourMap::Agreement;
  if (value_.kind == Kind::Fates) return ColourMap::Fates;
  return value_.kind == Kind::Signed ? ColourMap::Diverging : ColourMap::Gray;
}

Reduction Picture::reduction() const {
  if (value_.kind == Kind::Direction || value_.kind == Kind::Agreement) return Reduction::First;
  // The maximum keeps thin edges visible.
  const bool sparse = value_.kind == Kind::Mask || value_.kind == Kind::Ridges ||
                      value_.kind == Kind::Labels || value_.kind == Kind::Fates;
  return sparse ? Reduction::Maximum : Reduction::Mean;
}

Layer Picture::layer(Backend& backend, Placement placement) {
  double step = 1 / (placement.zoom * value_.cell);
  std::size_t level = 0;
  while (step >= 2) {
    step /= 2;
    if (++level == levels_.size()) levels_.push_back(backend.halve(levels_.back(), reduction()));
  }
  const auto fixed = [](double pixels) {
    return std::llround(std::ldexp(pixels, Axis::kFractionBits));
  };
  return {.image = levels_[level],
          .x = {fixed(-(placement.left + value_.origin.x * placement.zoom) * step), fixed(step)},
          .y = {fixed(-(placement.top + value_.origin.y * placement.zoom) * step), fixed(step)},
          .reduction = reduction(),
          .squared = value_.squared(),
          .labels = value_.kind == Kind::Labels};
}

Rect Picture::frame() const {
  const auto [x, y] = value_.origin;
  return {x, y, std::min(value_.image.width * value_.cell, extent_.width - x),
          std::min(value_.image.height * value_.cell, extent_.height - y)};
}

Rect Picture::areaIn(Rect clip, Placement placement) const {
  const auto covered = [&](double start, int pixels, int clipStart, int clipLength) {
    const auto clipped = [&](double at) {
      return static_cast<int>(std::clamp<double>(at, clipStart, clipStart + clipLength));
    };
    const int first = clipped(std::floor(start));
    return std::pair(first, clipped(std::ceil(start + pixels * placement.zoom - 1e-6)) - first);
  };
  const Rect own = frame();
  const auto [x, width] =
      covered(placement.left + own.x * placement.zoom, own.width, clip.x, clip.width);
  const auto [y, height] =
      covered(placement.top + own.y * placement.zoom, own.height, clip.y, clip.height);
  return {x, y, width, height};
}

Pane Picture::pane(Backend& backend, Rect clip, Placement placement, const Display& display) {
  Pane result{areaIn(clip, placement), layer(backend, placement)};
  const Range contrast = display.contrast.value_or(range_);
  result.base.map = display.map.value_or(usualMap());
  result.base.low = static_cast<float>(contrast.low);
  result.base.high = static_cast<float>(contrast.high);
  return result;
}

void Picture::mark(Backend& backend, Pane& pane, Placement placement, Range values, Colour tint) {
  pane.marks = layer(backend, placement);
  pane.marked = areaIn(pane.area, placement);
  pane.marks.map = usualMap();
  pane.marks.low = static_cast<float>(values.low);
  pane.marks.high = static_cast<float>(values.high);
  pane.tint = tint;
  pane.tintShare = 176;
}

Image Picture::render(Backend& backend, double zoom, const Display& display) {
  const Size size = zoomed(extent_, zoom);
  return backend.download(backend.compose(
      {size, kOpaque, {pane(backend, {0, 0, size.width, size.height}, {0, 0, zoom}, display)}}));
}

Size zoomed(Size extent, double zoom) {
  const auto scaled = [zoom](int pixels) {
    return std::max(static_cast<int>(std::ceil(pixels * zoom - 1e-6)), 1);
  };
  return {scaled(extent.width), scaled(extent.height)};
}

double zoomToFit(Size extent, Size box) {
  return std::min(1.0 * std::max(box.width, 1) / extent.width,
                  1.0 * std::max(box.height, 1) / extent.height);
}

}  // namespace limen

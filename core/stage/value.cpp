#include "core/stage/value.hpp"

#include <array>

namespace limen {

std::string_view nameOf(Kind kind) {
  constexpr std::array kNames{"source image", "gray image", "gradient",      "signed image",
                              "direction",    "ridges",     "mask",          "map of levels",
                              "labels",       "page",       "map of errors", "map of fates"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool Value::squared() const {
  if (const auto* gradient = std::get_if<Gradient>(&detail))
    return gradient->magnitudes.sobel.squared();
  const auto* ridges = std::get_if<Magnitudes>(&detail);
  return ridges != nullptr && ridges->sobel.squared();
}

Image Value::plain(Backend& backend) const {
  if (image.type <= PixelType::F32 || kind == Kind::Labels) return image;
  return backend.filters().toFloat(image, squared());
}

Image Value::under(const Value& part, Backend& backend) const {
  const Size size = part.image.size();
  if (size == image.size()) return plain(backend);
  return backend.filters().crop(plain(backend), {part.origin.x - origin.x, part.origin.y - origin.y,
                                                 size.width, size.height});
}

Image Value::asMask(Backend& backend) const {
  if (image.type == PixelType::U8) return image;
  return backend.mask(
      image.type <= PixelType::F32 ? image : backend.filters().toFloat(image, false), 0,
      Foreground::Bright);
}

double figureIn(const std::vector<Figure>& figures, std::string_view key) {
  for (const Figure& reported : figures) {
    if (reported.key == key) return reported.value;
  }
  return kNaN;
}

}  // namespace limen

#include "core/files/calibration.hpp"

#include <charconv>
#include <cmath>
#include <format>
#include <map>

#include "core/errors.hpp"

namespace limen {

std::optional<PixelSize> makePixelSize(double x, double y, std::string_view unit,
                                       std::string_view origin) {
  static const std::map<std::string_view, double> kMicrometres{
      {"um", 1},     {"µm", 1},       {"μm", 1},     {"\\u00B5m", 1}, {"\xB5m", 1},
      {"micron", 1}, {"microns", 1},  {"nm", 1e-3},  {"mm", 1e3},     {"cm", 1e4},
      {"m", 1e6},    {"inch", 25400}, {"in", 25400}, {"Å", 1e-4},     {"pm", 1e-6}};
  if (!(x > 0 && y > 0 && std::isfinite(x) && std::isfinite(y)) || unit.empty() ||
      unit.starts_with("pixel"))
    return std::nullopt;
  const auto known = kMicrometres.find(unit);
  if (known == kMicrometres.end()) return PixelSize{x, y, std::string(unit), std::string(origin)};
  // Files store sizes to about seven digits; further ones would only show the rounding.
  const auto rounded = [&](double size) {
    const double scale = std::pow(10, 6 - std::floor(std::log10(size * known->second)));
    return std::round(size * known->second * scale) / scale;
  };
  return PixelSize{rounded(x), rounded(y), "um", std::string(origin)};
}

PixelSize parsePixelSize(std::string_view text) {
  std::string bare(text);
  std::erase(bare, ' ');
  const char* end = bare.data() + bare.size();
  double x = 0;
  const char* rest = std::from_chars(bare.data(), end, x).ptr;
  double y = x;
  if (rest != end && *rest == 'x') rest = std::from_chars(rest + 1, end, y = 0).ptr;
  const std::string_view unit = rest == end ? "um" : rest;
  const auto size = unit == "dpi" ? makePixelSize(1 / x, 1 / y, "in", "typed")
                                  : makePixelSize(x, y, unit, "typed");
  if (!size || size->unit != "um")
    throw UsageError(std::format(
        "'{}' is not a pixel size: write it as 0.325um, 0.3x0.6um, 12nm, 0.1mm or 300dpi", text));
  return *size;
}

std::optional<PixelSize> pixelSizeFromResolution(double xPerMillimetre, double yPerMillimetre) {
  // 25.4 dpi is libvips' own stand-in, and some writers put 1.
  for (const double placeholder : {72.0, 96.0, 25.4, 1.0}) {
    if (std::abs(xPerMillimetre * 25.4 / placeholder - 1) < 0.001) return std::nullopt;
  }
  return makePixelSize(1 / xPerMillimetre, 1 / yPerMillimetre, "mm", "resolution");
}

}  // namespace limen

#include "core/files/tiff_description.hpp"

#include <glib.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <memory>
#include <sstream>

namespace limen {
namespace {

using Fields = std::map<std::string, std::string>;

template <class Number>
Number numberIn(const std::string& text, Number fallback) {
  std::from_chars(text.data(), text.data() + text.size(), fallback);
  return fallback;
}

}  // namespace

std::optional<ImageJDescription> ImageJDescription::parse(std::string_view description) {
  if (!description.starts_with("ImageJ=")) return std::nullopt;
  Fields fields;
  std::istringstream lines{std::string(description)};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos) fields[line.substr(0, equals)] = line.substr(equals + 1);
  }
  constexpr double kSignedOffset = 32768;
  const bool isSigned = fields["cf"] == "0" && numberIn(fields["c0"], 0.0) == -kSignedOffset &&
                        numberIn(fields["c1"], 0.0) == 1;
  return ImageJDescription{std::max(numberIn(fields["images"], 1), 1), fields["unit"],
                           isSigned ? kSignedOffset : 0};
}

std::optional<PixelSize> omePixelSize(std::string_view description) {
  if (description.find("OME") == std::string_view::npos) return std::nullopt;
  GMarkupParser parser{};
  parser.start_element = [](GMarkupParseContext*, const gchar* element, const gchar** names,
                            const gchar** values, gpointer data, GError**) {
    auto& found = *static_cast<Fields*>(data);
    const std::string_view name(element);
    if (!found.empty() || (name != "Pixels" && !name.ends_with(":Pixels"))) return;
    for (; *names != nullptr; ++names, ++values) found[*names] = *values;
  };
  Fields pixels;
  const std::unique_ptr<GMarkupParseContext, decltype(&g_markup_parse_context_free)> context(
      g_markup_parse_context_new(&parser, GMarkupParseFlags{}, &pixels, nullptr),
      g_markup_parse_context_free);
  g_markup_parse_context_parse(context.get(), description.data(),
                               static_cast<gssize>(description.size()), nullptr);

  const auto along = [&](const std::string& axis) {
    const double size = numberIn(pixels["PhysicalSize" + axis], 0.0);
    const std::string& unit = pixels["PhysicalSize" + axis + "Unit"];
    return makePixelSize(size, size, unit.empty() ? "um" : unit, "OME");
  };
  std::optional<PixelSize> size = along("X");
  if (const auto down = along("Y"); size && down && down->unit == size->unit) size->y = down->y;
  return size;
}

}  // namespace limen

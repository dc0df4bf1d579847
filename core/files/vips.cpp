#include "core/files/vips.hpp"

#include <cstring>
#include <memory>

#include "core/errors.hpp"

namespace limen {
namespace {

VipsBandFormat formatOf(PixelType type) {
  switch (type) {
    case PixelType::U8: return VIPS_FORMAT_UCHAR;
    case PixelType::U16: return VIPS_FORMAT_USHORT;
    case PixelType::I16: return VIPS_FORMAT_SHORT;
    case PixelType::I32: return VIPS_FORMAT_INT;
    case PixelType::F32: return VIPS_FORMAT_FLOAT;
    default: return VIPS_FORMAT_DOUBLE;
  }
}

}  // namespace

void startVips() {
  static const bool kStarted = [] {
    // Failures reach users as messages of ours; warnings about odd tags would only be noise.
    const GLogFunc ignore = [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, nullptr);
    if (VIPS_INIT("limen") != 0) return false;
    vips_cache_set_max(0);  // Or a file that has changed would read stale.
    return true;
  }();
  if (!kStarted) throw FileError("libvips could not start: " + takeVipsError());
}

std::string takeVipsError() {
  const std::unique_ptr<char, decltype(&g_free)> all(vips_error_buffer_copy(), g_free);
  std::string_view first(all.get());
  first = first.substr(0, first.find('\n'));
  // Lines read "function: cause".
  if (const std::size_t colon = first.find(": "); colon != std::string_view::npos)
    first.remove_prefix(colon + 2);
  return std::string(first);
}

vips::VImage wrapForVips(const Image& image) {
  VipsInterpretation meaning =
      image.channels == 3 ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_B_W;
  if (image.type == PixelType::U16)
    meaning = image.channels == 3 ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_GREY16;
  return vips::VImage::new_from_memory(image.data, image.bytes(), image.paddedWidth(), image.height,
                                       image.channels, formatOf(image.type))
      .extract_area(0, 0, image.width, image.height)
      .copy(vips::VImage::option()->set("interpretation", meaning));
}

PixelType pixelTypeOf(const vips::VImage& picture) {
  if (picture.format() == VIPS_FORMAT_UCHAR) return PixelType::U8;
  return picture.format() == VIPS_FORMAT_USHORT ? PixelType::U16 : PixelType::F32;
}

Image imageFromVips(const vips::VImage& picture) {
  Image image =
      Image::onHost({picture.width(), picture.height()}, pixelTypeOf(picture), picture.bands());
  const VipsRegionWrite copyRows = [](VipsRegion* region, VipsRect* area, void* target) {
    const auto& to = *static_cast<const Image*>(target);
    for (int y = area->top; y < area->top + area->height; ++y) {
      std::memcpy(to.row<std::byte>(y), VIPS_REGION_ADDR(region, 0, y), to.rowBytes());
    }
    return 0;
  };
  if (vips_sink_disc(picture.get_image(), copyRows, &image) != 0) throw vips::VError();
  return image;
}

}  // namespace limen

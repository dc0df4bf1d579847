#include "core/files/vips.hpp"

#include <cstring>
#include <memory>

#include "core/errors.hpp"

namespace limen {
namespace {

/// On this thread. The thread pool of libvips 8.14 can lose a worker's error, and then a file that
/// is cut off would read as a picture with a black end.
void decodeRows(const vips::VImage& picture, std::byte* rows, std::int64_t stride) {
  constexpr int kRowsAtOnce = 16;
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
      vips_region_new(picture.get_image()), g_object_unref);
  for (int top = 0; top < picture.height(); top += kRowsAtOnce) {
    const VipsRect strip{0, top, picture.width(), std::min(kRowsAtOnce, picture.height() - top)};
    if (vips_region_prepare(region.get(), &strip) != 0) throw vips::VError();
    for (int y = top; y < top + strip.height; ++y) {
      std::memcpy(rows + y * stride, VIPS_REGION_ADDR(region.get(), 0, y),
                  VIPS_IMAGE_SIZEOF_LINE(picture.get_image()));
    }
  }
}

}  // namespace

void startVips() {
  static const bool kStarted = [] {
    // Failures reach users as messages of ours; warnings about odd tags would only be noise.
    const GLogFunc ignore = [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, nullptr);
    if (VIPS_INIT("limen") != 0) return false;
    vips_cache_set_max(0);    // Or a file that has changed would read stale.
    vips_concurrency_set(1);  // For loaders that decode whole images, as in decodeRows.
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

vips::VImage decodedInMemory(const vips::VImage& picture) {
  vips::VImage whole(vips_image_new_memory());
  VipsImage* to = whole.get_image();
  if (vips_image_pipelinev(to, VIPS_DEMAND_STYLE_ANY, picture.get_image(), nullptr) != 0 ||
      vips_image_write_prepare(to) != 0)
    throw vips::VError();
  // The copy remembers its origin for as long as it lives.
  g_object_set_data_full(G_OBJECT(to), "origin", g_object_ref(picture.get_image()), g_object_unref);
  decodeRows(picture, reinterpret_cast<std::byte*>(to->data),
             static_cast<std::int64_t>(VIPS_IMAGE_SIZEOF_LINE(to)));
  return whole;
}

PixelType pixelTypeOf(const vips::VImage& picture) {
  if (picture.format() == VIPS_FORMAT_UCHAR) return PixelType::U8;
  return picture.format() == VIPS_FORMAT_USHORT ? PixelType::U16 : PixelType::F32;
}

void decodeInto(const vips::VImage& picture, const Image& image) {
  decodeRows(picture, image.data, image.stride);
}

}  // namespace limen

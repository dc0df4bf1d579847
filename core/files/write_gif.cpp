#include "core/files/write_gif.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/files/vips.hpp"
#include "core/files/whole_file.hpp"

namespace limen {

void writeGif(const std::filesystem::path& path, const std::vector<GifFrame>& frames) try {
  startVips();
  const Size size = frames.front().picture.size();
  std::string pixels;
  std::vector<int> delays;
  for (const auto& [picture, milliseconds] : frames) {
    for (int y = 0; y < size.height; ++y) pixels.append(picture.row<char>(y), picture.rowBytes());
    delays.push_back(milliseconds);
  }
  vips::VImage roll =
      vips::VImage::new_from_memory(pixels.data(), pixels.size(), size.width,
                                    size.height * static_cast<int>(frames.size()), 3,
                                    VIPS_FORMAT_UCHAR)
          .copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
  roll.set("page-height", size.height);
  roll.set("delay", delays);
  roll.set("loop", 0);
  const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> gif(
      VIPS_AREA(roll.gifsave_buffer(vips::VImage::option()->set("dither", 0.0)->set("effort", 4))),
      vips_area_unref);
  writeAtomically(path, {static_cast<const char*>(gif->data), gif->length});
} catch (const vips::VError&) {
  throw FileError(fmt::format("cannot write '{}': {}", path.string(), takeVipsError()));
}

}  // namespace limen

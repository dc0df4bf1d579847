#include "core/files/write_image.hpp"

#include <fmt/core.h>

#include "core/errors.hpp"
#include "core/files/embedded_recipe.hpp"
#include "core/files/vips.hpp"
#include "core/files/whole_file.hpp"

namespace limen {
namespace {

using vips::VImage;

VipsBlob* encode(const Output& output) {
  VImage picture = wrapForVips(output.image);
  const bool png = output.format == OutputFormat::Png;
  if (output.image.type == PixelType::I32)
    picture = picture.cast(png ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UINT);

  // A file has to state some resolution, and 72 dpi is read as none.
  const std::optional<PixelSize>& size = output.provenance.pixelSize;
  const bool calibrated = size && size->unit == "um";
  vips::VOption* header = VImage::option()
                              ->set("xres", calibrated ? 1000 / size->x : 72 / 25.4)
                              ->set("yres", calibrated ? 1000 / size->y : 72 / 25.4);
  if (png && output.image.type == PixelType::I32)
    header->set("interpretation", VIPS_INTERPRETATION_GREY16);
  picture = picture.copy(header);

  const std::string& recipe = output.provenance.recipeJson;
  if (png) {
    if (!recipe.empty())
      picture.set(fmt::format("png-comment-0-{}", kRecipeKeyword).c_str(), recipe.c_str());
    return picture.pngsave_buffer(VImage::option()->set("compression", 1));
  }
  if (!recipe.empty())
    picture.set(VIPS_META_IMAGEDESCRIPTION, fmt::format("{}:{}", kRecipeKeyword, recipe).c_str());
  constexpr std::size_t kClassicTiffLimit = std::size_t{4000} << 20;
  return picture.tiffsave_buffer(
      VImage::option()->set("bigtiff", output.image.bytes() > kClassicTiffLimit));
}

}  // namespace

const char* extensionOf(OutputFormat format) {
  return format == OutputFormat::Png ? ".png" : ".tif";
}

OutputFormat formatFor(const Value& value, OutputFormat preferred) {
  const auto* objects = std::get_if<Objects>(&value.detail);
  const bool fits =
      objects != nullptr ? objects->count <= UINT16_MAX : value.image.type <= PixelType::U16;
  return fits ? preferred : OutputFormat::Tiff;
}

Output Output::of(const Value& value, Backend& backend, OutputFormat preferred,
                  Provenance provenance) {
  if (provenance.pixelSize) {
    provenance.pixelSize->x *= value.cell;
    provenance.pixelSize->y *= value.cell;
  }
  return {backend.download(value.plain(backend)), formatFor(value, preferred),
          std::move(provenance)};
}

void Output::write(const std::filesystem::path& path) const {
  startVips();
  try {
    const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> encoded(VIPS_AREA(encode(*this)),
                                                                        vips_area_unref);
    writeAtomically(path, {static_cast<const char*>(encoded->data), encoded->length});
  } catch (const vips::VError&) {
    throw FileError(
        fmt::format("cannot write '{}': {}. Try another format", path.string(), takeVipsError()));
  }
}

}  // namespace limen

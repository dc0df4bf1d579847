#include "core/files/write_image.hpp"

#include "core/files/encoders.hpp"

namespace limen {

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
          std::move(provenance), value.kind};
}

void Output::write(const std::filesystem::path& path) const {
  AtomicFile file(path);
  format == OutputFormat::Png ? writePng(*this, file) : writeTiff(*this, file);
  file.commit();
}

}  // namespace limen

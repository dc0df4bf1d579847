#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "core/files/calibration.hpp"
#include "core/stage/value.hpp"

namespace limen {

enum class OutputFormat : std::uint8_t { Png, Tiff };

/// ".png" or ".tif".
const char* extensionOf(OutputFormat format);

/// The preferred format, or TIFF where PNG cannot hold the value's numbers.
OutputFormat formatFor(const Value& value, OutputFormat preferred);

/// What a saved image carries besides its pixels.
struct Provenance {
  std::optional<PixelSize> pixelSize;
  std::string recipeJson;
};

/// A stage's output on the host, ready to be written.
struct Output {
  Image image;
  OutputFormat format;
  Provenance provenance;
  /// A page is saved with one bit for each pixel.
  Kind kind = Kind::Gray;

  static Output of(const Value& value, Backend& backend, OutputFormat preferred,
                   Provenance provenance);

  /// Atomically. Throws FileError.
  void write(const std::filesystem::path& path) const;
};

}  // namespace limen

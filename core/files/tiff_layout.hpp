#pragma once

#include <tiffio.h>

#include "core/files/vips.hpp"

namespace limen {

template <class T>
T tiffTag(TIFF* file, std::uint32_t id, T value = {}) {
  TIFFGetFieldDefaulted(file, id, &value);
  return value;
}

/// How the current directory of a TIFF stores its samples.
struct TiffLayout {
  explicit TiffLayout(TIFF* file);

  bool packed() const { return bits > 8 && bits < 16; }
  bool halfFloat() const { return bits == 16 && sampleFormat == SAMPLEFORMAT_IEEEFP; }
  /// Whether 0 is white.
  bool inked() const {
    return photometric == PHOTOMETRIC_MINISWHITE || photometric == PHOTOMETRIC_SEPARATED;
  }
  std::size_t sampleBytes() const { return (bits + 7) / 8; }
  /// What holds a decoded sample. Throws FileError.
  VipsBandFormat format() const;

  std::size_t width;
  std::size_t height;
  std::size_t bits;
  std::size_t channels;
  int sampleFormat;
  int photometric;
  std::size_t planes;
  /// The channels before the extra ones, and what the first of those is.
  int colours = 0;
  int firstExtra = EXTRASAMPLE_UNSPECIFIED;
};

/// Decodes the current directory's strips or tiles into interleaved samples.
bool decodeTiff(TIFF* file, const TiffLayout& layout, std::uint8_t* samples, std::size_t stride);

/// From decoded samples to gray, RGB or CMYK, with straight alpha or none.
vips::VImage interpretTiff(TIFF* file, const TiffLayout& layout, vips::VImage samples);

}  // namespace limen

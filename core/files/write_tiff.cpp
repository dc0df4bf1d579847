#include <tiffio.h>

#include <cmath>
#include <format>

#include "core/files/embedded_recipe.hpp"
#include "core/files/encoders.hpp"
#include "core/files/tiff_handle.hpp"

namespace limen {
namespace {

/// A scan's whole dpi stay whole, though they have been through other units.
double dotsPerInch(double micrometres) {
  const double dots = 25400 / micrometres;
  return dots < 10000 && std::abs(dots - std::round(dots)) < 0.013 ? std::round(dots) : dots;
}

void describeTiff(TIFF* file, const Output& output) {
  const Image& image = output.image;
  const bool page = output.kind == Kind::Page;
  const int grayKind = page ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
  TIFFSetField(file, TIFFTAG_IMAGEWIDTH, image.width);
  TIFFSetField(file, TIFFTAG_IMAGELENGTH, image.height);
  TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, image.channels);
  TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, page ? 1 : 8 * bytesOf(image.type));
  TIFFSetField(file, TIFFTAG_SAMPLEFORMAT,
               image.type == PixelType::F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField(file, TIFFTAG_PHOTOMETRIC, image.channels == 3 ? PHOTOMETRIC_RGB : grayKind);
  TIFFSetField(file, TIFFTAG_COMPRESSION, page ? COMPRESSION_CCITTFAX4 : COMPRESSION_NONE);
  constexpr std::size_t kStripBytes = 1 << 18;
  TIFFSetField(file, TIFFTAG_ROWSPERSTRIP,
               page ? image.height : static_cast<int>(ceilDiv(kStripBytes, image.rowBytes())));
  const auto& [size, recipe] = output.provenance;
  if (!recipe.empty())
    TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION,
                 std::format("{}:{}", kRecipeKeyword, recipe).c_str());
  if (!size || size->unit != "um") return;
  TIFFSetField(file, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  TIFFSetField(file, TIFFTAG_XRESOLUTION, dotsPerInch(size->x));
  TIFFSetField(file, TIFFTAG_YRESOLUTION, dotsPerInch(size->y));
}

}  // namespace

void writeTiff(const Output& output, AtomicFile& file) {
  constexpr std::size_t kClassicTiffLimit = std::size_t{4000} << 20;
  const Image& image = output.image;
  const TiffHandle tiff(file.descriptor(), image.bytes() > kClassicTiffLimit);
  if (tiff.get() == nullptr) throwCannotWrite(file.path());
  describeTiff(tiff.get(), output);
  std::vector<std::uint8_t> ink(output.kind == Kind::Page ? ceilDiv(image.width, 8) : 0);
  for (int y = 0; y < image.height; ++y) {
    if (!ink.empty()) packBits(image.row<std::uint8_t>(y), image.width, ink.data());
    for (std::uint8_t& eight : ink) eight = ~eight;
    if (TIFFWriteScanline(tiff.get(), ink.empty() ? image.row<std::uint8_t>(y) : ink.data(), y, 0) <
        0)
      throwCannotWrite(file.path());
  }
  if (TIFFFlush(tiff.get()) == 0) throwCannotWrite(file.path());
}

}  // namespace limen

#include "core/files/tiff_layout.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <format>

#include "core/errors.hpp"
#include "kernels/buffer_pool.hpp"

namespace limen {
namespace {

/// Copies sample `index` of a decoded row. Packed samples run from the highest bit down.
void copySample(const TiffLayout& layout, const std::uint8_t* row, std::size_t index,
                std::uint8_t* to) {
  if (!layout.packed()) {
    std::memcpy(to, row + index * layout.sampleBytes(), layout.sampleBytes());
    return;
  }
  const std::size_t bit = index * layout.bits;
  const std::uint32_t window = row[bit / 8] << 16 | row[bit / 8 + 1] << 8 | row[bit / 8 + 2];
  const auto value = static_cast<std::uint16_t>(window >> (24 - layout.bits - bit % 8) &
                                                ((1U << layout.bits) - 1));
  std::memcpy(to, &value, sizeof value);
}

void copySamples(const TiffLayout& layout, const std::uint8_t* row, std::size_t count,
                 std::uint8_t* to) {
  if (layout.planes == 1 && !layout.packed()) {
    std::memcpy(to, row, count * layout.sampleBytes());
    return;
  }
  for (std::size_t i = 0; i < count; ++i)
    copySample(layout, row, i, to + i * layout.planes * layout.sampleBytes());
}

/// The value of each half-precision bit pattern.
vips::VImage halfFloatTable() {
  static std::vector<float> values = [] {
    std::vector<float> all;
    for (int bits = 0; bits <= UINT16_MAX; ++bits) {
      const int exponent = bits >> 10 & 31;
      const int fraction = bits & 1023;
      float size = std::ldexp(static_cast<float>(exponent > 0 ? fraction + 1024 : fraction),
                              std::max(exponent, 1) - 25);
      if (exponent == 31) size = fraction == 0 ? HUGE_VALF : NAN;
      all.push_back(bits > INT16_MAX ? -size : size);
    }
    return all;
  }();
  return vips::VImage::new_from_memory(values.data(), values.size() * sizeof(float), UINT16_MAX + 1,
                                       1, 1, VIPS_FORMAT_FLOAT);
}

}  // namespace

TiffLayout::TiffLayout(TIFF* file)
    : width(tiffTag<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH)),
      height(tiffTag<std::uint32_t>(file, TIFFTAG_IMAGELENGTH)),
      bits(tiffTag<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE)),
      channels(tiffTag<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL)),
      sampleFormat(tiffTag<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT)),
      photometric(tiffTag<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
      planes(tiffTag<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? channels
                                                                                         : 1) {
  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(file, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  colours = std::max(static_cast<int>(channels) - extras, 1);
  if (extras > 0 && channels > 1) firstExtra = kinds[0];
}

VipsBandFormat TiffLayout::format() const {
  const bool isSigned = sampleFormat == SAMPLEFORMAT_INT;
  if (sampleFormat == SAMPLEFORMAT_IEEEFP && !halfFloat()) {
    if (bits == 32 || bits == 64) return bits == 32 ? VIPS_FORMAT_FLOAT : VIPS_FORMAT_DOUBLE;
  } else if (bits == 8) {
    return isSigned ? VIPS_FORMAT_CHAR : VIPS_FORMAT_UCHAR;
  } else if (bits == 16 || (packed() && !isSigned)) {
    return isSigned ? VIPS_FORMAT_SHORT : VIPS_FORMAT_USHORT;
  } else if (bits == 32) {
    return isSigned ? VIPS_FORMAT_INT : VIPS_FORMAT_UINT;
  }
  throw FileError(
      std::format("its {}-bit samples are not supported. Save it as 8, 16 or 32 bit", bits));
}

bool decodeTiff(TIFF* file, const TiffLayout& layout, std::uint8_t* samples, std::size_t stride) {
  const bool tiled = TIFFIsTiled(file) != 0;
  const std::size_t blockWidth =
      tiled ? tiffTag<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : layout.width;
  const std::size_t blockHeight =
      tiffTag<std::uint32_t>(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const std::size_t rowBytes = tiled ? TIFFTileRowSize(file) : TIFFScanlineSize(file);
  const tmsize_t blockBytes = tiled ? TIFFTileSize(file) : TIFFStripSize(file);
  if (blockBytes <= 0) return false;
  const std::size_t inBlock = layout.channels / layout.planes;
  const bool inPlace = !tiled && layout.planes == 1 && !layout.packed() && rowBytes == stride;
  const Buffer scratch = BufferPool::forHost()->take(inPlace ? 0 : blockBytes + 2);
  auto* const block = static_cast<std::uint8_t*>(scratch.get());
  const auto readBlock = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  const std::size_t across = (layout.width + blockWidth - 1) / blockWidth;
  const std::size_t down = (layout.height + blockHeight - 1) / blockHeight;
  for (std::size_t number = 0; number < across * down * layout.planes; ++number) {
    const std::size_t left = number % across * blockWidth;
    const std::size_t top = number / across % down * blockHeight;
    const std::size_t rows = std::min(blockHeight, layout.height - top);
    std::uint8_t* to = samples + top * stride +
                       (left * layout.channels + number / across / down) * layout.sampleBytes();
    if (readBlock(file, number, inPlace ? to : block, blockBytes) <
        static_cast<tmsize_t>(rows * rowBytes))
      return false;
    for (std::size_t row = 0; row < rows && !inPlace; ++row)
      copySamples(layout, block + row * rowBytes,
                  std::min(blockWidth, layout.width - left) * inBlock, to + row * stride);
  }
  return true;
}

vips::VImage interpretTiff(TIFF* file, const TiffLayout& layout, vips::VImage samples) {
  if (layout.halfFloat()) samples = samples.maplut(halfFloatTable());
  const bool whole = layout.sampleFormat != SAMPLEFORMAT_IEEEFP;
  const int valueBits =
      static_cast<int>(layout.bits) - (layout.sampleFormat == SAMPLEFORMAT_INT ? 1 : 0);
  const double white = whole ? std::ldexp(1, valueBits) - 1 : 1;
  vips::VImage picture = samples.extract_band(0, vips::VImage::option()->set("n", layout.colours));
  // Premultiplied ink is already as it looks on white.
  if (layout.firstExtra == EXTRASAMPLE_ASSOCALPHA && !layout.inked())
    picture = picture + (white - samples[layout.colours]);
  if (layout.photometric == PHOTOMETRIC_MINISWHITE && layout.sampleFormat == SAMPLEFORMAT_UINT)
    picture = white - picture;
  picture = picture.cast(samples.format());
  if (layout.firstExtra == EXTRASAMPLE_UNASSALPHA)
    picture = picture.bandjoin(samples[layout.colours]);
  if (layout.photometric != PHOTOMETRIC_SEPARATED) return picture;

  picture = picture.copy(vips::VImage::option()->set("interpretation", VIPS_INTERPRETATION_CMYK));
  std::uint32_t bytes = 0;
  const void* profile = nullptr;
  if (TIFFGetField(file, TIFFTAG_ICCPROFILE, &bytes, &profile) != 0)
    vips_image_set_blob_copy(picture.get_image(), VIPS_META_ICC_NAME, profile, bytes);
  return picture;
}

}  // namespace limen

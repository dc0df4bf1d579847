#include "core/files/scientific_tiff.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <array>
#include <cmath>
#include <cstring>
#include <fstream>

#include "core/errors.hpp"
#include "core/files/formats.hpp"

namespace limen {
namespace {

template <class T>
T tag(TIFF* file, std::uint32_t id, T value = {}) {
  TIFFGetFieldDefaulted(file, id, &value);
  return value;
}

struct Layout {
  explicit Layout(TIFF* file)
      : width(tag<std::uint32_t>(file, TIFFTAG_IMAGEWIDTH)),
        height(tag<std::uint32_t>(file, TIFFTAG_IMAGELENGTH)),
        bits(tag<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE)),
        channels(tag<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL)),
        sampleFormat(tag<std::uint16_t>(file, TIFFTAG_SAMPLEFORMAT)),
        photometric(tag<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
        planes(tag<std::uint16_t>(file, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? channels
                                                                                       : 1) {}

  bool packed() const { return bits > 8 && bits < 16; }
  std::size_t sampleBytes() const { return (bits + 7) / 8; }

  VipsBandFormat format() const {
    const bool isSigned = sampleFormat == SAMPLEFORMAT_INT;
    if (sampleFormat == SAMPLEFORMAT_IEEEFP) {
      if (bits == 32 || bits == 64) return bits == 32 ? VIPS_FORMAT_FLOAT : VIPS_FORMAT_DOUBLE;
    } else if (bits == 8) {
      return isSigned ? VIPS_FORMAT_CHAR : VIPS_FORMAT_UCHAR;
    } else if (bits == 16 || (packed() && !isSigned)) {
      return isSigned ? VIPS_FORMAT_SHORT : VIPS_FORMAT_USHORT;
    } else if (bits == 32) {
      return isSigned ? VIPS_FORMAT_INT : VIPS_FORMAT_UINT;
    }
    throw FileError(
        fmt::format("its {}-bit samples are not supported. Save it as 8, 16 or 32 bit", bits));
  }

  std::size_t width;
  std::size_t height;
  std::size_t bits;
  std::size_t channels;
  int sampleFormat;
  int photometric;
  std::size_t planes;
};

bool isOldJpeg(TIFF* file) {
  return tag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG;
}

std::optional<ImageView> plainShapeOf(TIFF* file, const Layout& layout) {
  const bool coloursFit =
      layout.photometric == (layout.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK) &&
      (layout.channels == 1 || layout.channels == 3);
  const bool samplesFit = layout.sampleFormat == SAMPLEFORMAT_UINT
                              ? layout.bits == 8 || layout.bits == 16
                              : layout.sampleFormat == SAMPLEFORMAT_IEEEFP && layout.bits == 32;
  // libtiff only warns of JPEG data that is cut off.
  if (!coloursFit || !samplesFit ||
      tag<std::uint16_t>(file, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT ||
      tag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
    return std::nullopt;
  constexpr std::array kTypes{PixelType::U8, PixelType::U16, PixelType::F32};
  return ImageView{{static_cast<int>(layout.width), static_cast<int>(layout.height)},
                   static_cast<int>(layout.channels),
                   kTypes.at(layout.bits / 16)};
}

/// Copies sample `index` of a decoded row. Packed samples run from the highest bit down.
void copySample(const Layout& layout, const std::uint8_t* row, std::size_t index,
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

void copySamples(const Layout& layout, const std::uint8_t* row, std::size_t count,
                 std::uint8_t* to) {
  if (layout.planes == 1 && !layout.packed()) {
    std::memcpy(to, row, count * layout.sampleBytes());
    return;
  }
  for (std::size_t i = 0; i < count; ++i)
    copySample(layout, row, i, to + i * layout.planes * layout.sampleBytes());
}

/// Decodes the current directory's strips or tiles into interleaved samples.
bool decode(TIFF* file, const Layout& layout, std::uint8_t* samples, std::size_t stride) {
  const bool tiled = TIFFIsTiled(file) != 0;
  const std::size_t blockWidth = tiled ? tag<std::uint32_t>(file, TIFFTAG_TILEWIDTH) : layout.width;
  const std::size_t blockHeight =
      tag<std::uint32_t>(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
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

}  // namespace

ScientificTiff::ScientificTiff(const std::filesystem::path& path) : path_(path), file_(path) {
  if (file_.get() == nullptr) fail();
  listDirectories();
  described_ = TiffDescription(description_, path.filename().native());
  if (described_.images == 1 || directories_.size() > 1) return;

  select(0);
  TIFF* file = file_.get();
  // Other programs copy the description when they save one slice, so the size must bear it out.
  const std::uint64_t pageBytes = TIFFScanlineSize64(file) * Layout(file).height;
  const std::uint64_t available = std::filesystem::file_size(path) - TIFFGetStrileOffset(file, 0);
  oneDirectoryStack_ = tag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                       available >= 2 * pageBytes;
  if (oneDirectoryStack_ && available / described_.images < pageBytes)
    throw FileError("the stack is cut off. Copy or save it again");
  checkPageCount(pageCount());
}

void ScientificTiff::listDirectories() {
  TIFF* file = file_.get();
  for (int number = 0;; ++number) {
    const bool preview = (tag<std::uint32_t>(file, TIFFTAG_SUBFILETYPE) &
                          (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    const bool last = TIFFLastDirectory(file) != 0;
    if (!preview || (last && directories_.empty())) {
      if (directories_.empty()) description_ = tag<const char*>(file, TIFFTAG_IMAGEDESCRIPTION, "");
      directories_.push_back({number, TIFFCurrentDirOffset(file)});
    }
    checkPageCount(number + 1);
    if (last) break;
    if (TIFFReadDirectory(file) == 0) fail();
  }
}

int ScientificTiff::pageCount() const {
  return oneDirectoryStack_ ? described_.images : static_cast<int>(directories_.size());
}

ScientificTiff::Page ScientificTiff::page(int index) {
  select(index);
  TIFF* file = file_.get();
  const Layout layout(file);
  checkLimits({static_cast<int>(std::min<std::size_t>(layout.width, INT32_MAX)),
               static_cast<int>(std::min<std::size_t>(layout.height, INT32_MAX))});
  Page page;
  page.directory = directories_[oneDirectoryStack_ ? 0 : index].number;
  // In ImageJ a palette only colours the display.
  const bool indexIsValue =
      described_.fromImageJ && layout.photometric == PHOTOMETRIC_PALETTE && layout.bits >= 8;
  page.raw =
      isOldJpeg(file) || layout.packed() || layout.bits == 64 || oneDirectoryStack_ || indexIsValue;
  page.offset = layout.bits == 16 ? described_.offset : 0;

  if (!page.raw && page.offset == 0) page.plain = plainShapeOf(file, layout);

  std::uint16_t extras = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(file, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  page.channels = static_cast<int>(layout.channels);
  page.usedChannels =
      page.channels - extras + (extras > 0 && kinds[0] != EXTRASAMPLE_UNSPECIFIED ? 1 : 0);

  const double across = tag<float>(file, TIFFTAG_XRESOLUTION);
  const double down = tag<float>(file, TIFFTAG_YRESOLUTION, static_cast<float>(across));
  const int unit = tag<std::uint16_t>(file, TIFFTAG_RESOLUTIONUNIT);
  page.pixelSize = described_.omePixelSizeOf(index);
  if (!page.pixelSize)
    page.pixelSize = makePixelSize(1 / across, 1 / down, described_.unit, "ImageJ");
  if (!page.pixelSize && unit != RESUNIT_NONE) {
    const double millimetres = unit == RESUNIT_CENTIMETER ? 10 : 25.4;
    page.pixelSize = pixelSizeFromResolution(across / millimetres, down / millimetres);
  }
  return page;
}

void ScientificTiff::readPlain(int index, const Image& into) {
  select(index);
  if (!decode(file_.get(), Layout(file_.get()), into.row<std::uint8_t>(0), into.stride)) fail();
}

vips::VImage ScientificTiff::readSamples(int index, bool headerOnly) {
  select(index);
  TIFF* file = file_.get();
  const Layout layout(file);
  vips::VImage image(vips_image_new_memory());
  vips_image_init_fields(image.get_image(), static_cast<int>(layout.width),
                         static_cast<int>(layout.height),
                         isOldJpeg(file) ? 4 : static_cast<int>(layout.channels), layout.format(),
                         VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  vips_image_set_int(image.get_image(), VIPS_META_ORIENTATION,
                     tag<std::uint16_t>(file, TIFFTAG_ORIENTATION));
  if (headerOnly) {
    image = image.new_from_image(std::vector<double>(image.bands())).copy();
    image.set(VIPS_META_ORIENTATION, tag<std::uint16_t>(file, TIFFTAG_ORIENTATION));
    return image;
  }
  if (vips_image_write_prepare(image.get_image()) != 0) throw std::bad_alloc();
  std::uint8_t* samples = image.get_image()->data;
  if (oneDirectoryStack_) {
    const auto count = static_cast<tmsize_t>(layout.width * layout.height * layout.channels);
    const auto bytes = static_cast<std::streamsize>(count * layout.sampleBytes());
    std::ifstream stream(path_, std::ios::binary);
    stream.seekg(static_cast<std::streamoff>(TIFFGetStrileOffset(file, 0)) + index * bytes);
    if (!stream.read(reinterpret_cast<char*>(samples), bytes)) fail();
    if (TIFFIsByteSwapped(file) != 0) image = image.byteswap();
  } else if (isOldJpeg(file)) {
    // As stored, since it is turned later with every other picture.
    const auto orientation = tag<std::uint16_t>(file, TIFFTAG_ORIENTATION);
    if (TIFFReadRGBAImageOriented(file, layout.width, layout.height,
                                  reinterpret_cast<std::uint32_t*>(samples), orientation, 1) == 0)
      fail();
  } else if (!decode(file, layout, samples, VIPS_IMAGE_SIZEOF_LINE(image.get_image()))) {
    fail();
  }
  if (layout.photometric != PHOTOMETRIC_MINISWHITE || layout.sampleFormat != SAMPLEFORMAT_UINT)
    return image;
  return (std::ldexp(1, static_cast<int>(layout.bits)) - 1 - image).cast(layout.format());
}

void ScientificTiff::select(int index) {
  const std::uint64_t offset = directories_.at(oneDirectoryStack_ ? 0 : index).offset;
  if (offset != TIFFCurrentDirOffset(file_.get()) && TIFFSetSubDirectory(file_.get(), offset) == 0)
    fail();
}

void ScientificTiff::fail() const { throw FileError(damaged(file_.error())); }

}  // namespace limen

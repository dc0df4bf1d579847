#include "core/files/scientific_tiff.hpp"

#include <tiffio.h>

#include <array>
#include <fstream>

#include "core/errors.hpp"
#include "core/files/formats.hpp"
#include "core/files/tiff_layout.hpp"

namespace limen {
namespace {

bool isOldJpeg(TIFF* file) {
  return tiffTag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG;
}

bool vipsMisreads(const TiffLayout& layout) {
  const bool direct = layout.inked() || layout.photometric == PHOTOMETRIC_MINISBLACK ||
                      layout.photometric == PHOTOMETRIC_RGB;
  return layout.packed() || layout.bits == 64 || layout.halfFloat() ||
         (direct && layout.bits >= 8 &&
          (layout.planes > 1 || layout.firstExtra == EXTRASAMPLE_ASSOCALPHA));
}

std::optional<ImageView> plainShapeOf(TIFF* file, const TiffLayout& layout) {
  const bool coloursFit =
      layout.photometric == (layout.channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK) &&
      (layout.channels == 1 || layout.channels == 3);
  const bool samplesFit = layout.sampleFormat == SAMPLEFORMAT_UINT
                              ? layout.bits == 8 || layout.bits == 16
                              : layout.sampleFormat == SAMPLEFORMAT_IEEEFP && layout.bits == 32;
  // libtiff only warns of JPEG data that is cut off.
  if (!coloursFit || !samplesFit ||
      tiffTag<std::uint16_t>(file, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT ||
      tiffTag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG)
    return std::nullopt;
  constexpr std::array kTypes{PixelType::U8, PixelType::U16, PixelType::F32};
  return ImageView{{static_cast<int>(layout.width), static_cast<int>(layout.height)},
                   static_cast<int>(layout.channels),
                   kTypes.at(layout.bits / 16)};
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
  const std::uint64_t pageBytes = TIFFScanlineSize64(file) * TiffLayout(file).height;
  const std::uint64_t available = std::filesystem::file_size(path) - TIFFGetStrileOffset(file, 0);
  oneDirectoryStack_ = tiffTag<std::uint16_t>(file, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
                       available >= 2 * pageBytes;
  if (oneDirectoryStack_ && available / described_.images < pageBytes)
    throw FileError("the stack is cut off. Copy or save it again");
  checkPageCount(pageCount());
}

void ScientificTiff::listDirectories() {
  TIFF* file = file_.get();
  for (int number = 0;; ++number) {
    const bool preview = (tiffTag<std::uint32_t>(file, TIFFTAG_SUBFILETYPE) &
                          (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    const bool last = TIFFLastDirectory(file) != 0;
    if (!preview || (last && directories_.empty())) {
      if (directories_.empty())
        description_ = tiffTag<const char*>(file, TIFFTAG_IMAGEDESCRIPTION, "");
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
  const TiffLayout layout(file);
  checkLimits({static_cast<int>(std::min<std::size_t>(layout.width, INT32_MAX)),
               static_cast<int>(std::min<std::size_t>(layout.height, INT32_MAX))});
  Page page;
  page.directory = directories_[oneDirectoryStack_ ? 0 : index].number;
  // In ImageJ a palette only colours the display.
  const bool indexIsValue =
      described_.fromImageJ && layout.photometric == PHOTOMETRIC_PALETTE && layout.bits >= 8;
  page.raw = isOldJpeg(file) || oneDirectoryStack_ || indexIsValue || vipsMisreads(layout);
  page.offset = layout.bits == 16 ? described_.offset : 0;

  if (!oneDirectoryStack_ && !isOldJpeg(file) && page.offset == 0)
    page.plain = plainShapeOf(file, layout);
  page.channels = static_cast<int>(layout.channels);
  page.usedChannels = layout.colours + (layout.firstExtra != EXTRASAMPLE_UNSPECIFIED ? 1 : 0);

  const double across = tiffTag<float>(file, TIFFTAG_XRESOLUTION);
  const double down = tiffTag<float>(file, TIFFTAG_YRESOLUTION, static_cast<float>(across));
  const int unit = tiffTag<std::uint16_t>(file, TIFFTAG_RESOLUTIONUNIT);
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
  if (!decodeTiff(file_.get(), TiffLayout(file_.get()), into.row<std::uint8_t>(0), into.stride))
    fail();
}

vips::VImage ScientificTiff::readSamples(int index, bool headerOnly) {
  select(index);
  TIFF* file = file_.get();
  const TiffLayout layout(file);
  vips::VImage image(vips_image_new_memory());
  vips_image_init_fields(image.get_image(), static_cast<int>(layout.width),
                         static_cast<int>(layout.height),
                         isOldJpeg(file) ? 4 : static_cast<int>(layout.channels), layout.format(),
                         VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
  vips_image_set_int(image.get_image(), VIPS_META_ORIENTATION,
                     tiffTag<std::uint16_t>(file, TIFFTAG_ORIENTATION));
  if (headerOnly) {
    image = image.new_from_image(std::vector<double>(image.bands())).copy();
    image.set(VIPS_META_ORIENTATION, tiffTag<std::uint16_t>(file, TIFFTAG_ORIENTATION));
    return interpretTiff(file, layout, image);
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
    const auto orientation = tiffTag<std::uint16_t>(file, TIFFTAG_ORIENTATION);
    if (TIFFReadRGBAImageOriented(file, layout.width, layout.height,
                                  reinterpret_cast<std::uint32_t*>(samples), orientation, 1) == 0)
      fail();
  } else if (!decodeTiff(file, layout, samples, VIPS_IMAGE_SIZEOF_LINE(image.get_image()))) {
    fail();
  }
  return interpretTiff(file, layout, image);
}

void ScientificTiff::select(int index) {
  const std::uint64_t offset = directories_.at(oneDirectoryStack_ ? 0 : index).offset;
  if (offset != TIFFCurrentDirOffset(file_.get()) && TIFFSetSubDirectory(file_.get(), offset) == 0)
    fail();
}

void ScientificTiff::fail() const { throw FileError(damaged(file_.error())); }

}  // namespace limen

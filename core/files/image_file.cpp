#include "core/files/image_file.hpp"

#include <array>
#include <format>
#include <mutex>
#include <shared_mutex>

#include "core/errors.hpp"
#include "core/files/as_viewed.hpp"
#include "core/files/embedded_recipe.hpp"
#include "core/files/formats.hpp"
#include "core/files/scientific_tiff.hpp"
#include "core/files/whole_file.hpp"

namespace limen {
namespace {

using vips::VImage;

/// All threads share one buffer for libvips' messages, so what fails is tried again by itself.
std::shared_mutex& vipsErrorMutex() {
  static std::shared_mutex mutex;
  return mutex;
}

template <class Work>
auto withOwnVipsErrors(Work work) {
  try {
    const std::shared_lock together(vipsErrorMutex());
    return work();
  } catch (const vips::VError&) {
    const std::scoped_lock alone(vipsErrorMutex());
    takeVipsError();
    try {
      return work();
    } catch (const vips::VError&) {
      throw FileError(damaged(takeVipsError()));
    }
  }
}

/// Gives whatever goes wrong in `work` the file's name.
template <class Work>
auto naming(const std::filesystem::path& path, Work work) {
  std::string cause;
  try {
    return withOwnVipsErrors(work);
  } catch (const std::exception&) {
    cause = describeCurrentException();
  }
  throw FileError(std::format("cannot read '{}': {}", path.string(), cause));
}

int intField(const VImage& picture, const char* name, int fallback) {
  return picture.get_typeof(name) != 0 ? picture.get_int(name) : fallback;
}

}  // namespace

class ImageFile::Decoder {
 public:
  Decoder(const std::filesystem::path& path, std::optional<Format> format) : path_(path) {
    if (!format)
      throw FileError(std::format("it is not an image that Limen reads. Use {}", kFormatNames));
    format_ = *format;
    if (format_ == Format::Tiff) {
      pageCount_ = tiff_.emplace(path).pageCount();
    } else if (hasPages()) {
      pageCount_ = intField(load(0), VIPS_META_N_PAGES, 1);
      checkPageCount(pageCount_);
    }
  }

  int pageCount() const { return pageCount_; }
  Position positionOf(int page) const { return tiff_ ? tiff_->positionOf(page) : Position{}; }

  /// Fills in `info`, and returns what puts the pixels into an image of that shape.
  std::function<void(const Image&)> open(int index, bool headerOnly, PageInfo& info) {
    if (index < 0 || index >= pageCount_)
      throw FileError(std::format("it has no page {}", index + 1));
    if (const auto page = tiff_ ? std::optional(tiff_->page(index)) : std::nullopt;
        page && page->plain) {
      info = {page->plain->size(), page->plain->type, page->plain->channels, page->pixelSize, {},
              positionOf(index)};
      return [&tiff = tiff_.value(), index](const Image& image) { tiff.readPlain(index, image); };
    }
    info = {};
    return [picture = openInVips(index, headerOnly, info)](const Image& image) {
      decodeInto(picture, image);
    };
  }

  std::optional<std::string> embeddedRecipe() const {
    if (tiff_ && tiff_->description().starts_with(kRecipeKeyword))
      return tiff_->description().substr(tiff_->description().find(':') + 1);
    return format_ == Format::Png ? recipeInPng(path_) : std::nullopt;
  }

 private:
  /// The picture is computed only when its pixels are asked for.
  VImage openInVips(int index, bool headerOnly, PageInfo& info) {
    startVips();
    VImage picture = tiff_ ? openTiff(*tiff_, index, headerOnly, info) : loadForTurning(index);
    if (!tiff_) info.pixelSize = resolutionOf(picture);
    if (const int greatest = greatestPnmValue(picture); greatest < 255)
      picture = (picture * (255.0 / greatest)).rint().cast(VIPS_FORMAT_UCHAR);
    constexpr int kFirstTransposing = 5;
    if (info.pixelSize && intField(picture, VIPS_META_ORIENTATION, 1) >= kFirstTransposing)
      std::swap(info.pixelSize->x, info.pixelSize->y);

    picture = asViewed(picture);
    info.size = {picture.width(), picture.height()};
    info.channels = picture.bands();
    info.type = pixelTypeOf(picture);
    return picture;
  }

  bool hasPages() const {
    return format_ == Format::Tiff || format_ == Format::Gif || format_ == Format::WebP ||
           format_ == Format::Heif;
  }

  /// Each format goes to its own loader by name, so that no other loader ever sees a file.
  VImage load(int page) {
    startVips();
    constexpr std::array kLoaders{"jpegload_source",   "pngload_source",  "tiffload_source",
                                  "magickload_buffer", "gifload_source",  "webpload_source",
                                  "ppmload_source",    "jp2kload_source", "heifload_source"};
    const char* loader = kLoaders.at(static_cast<std::size_t>(format_));
    if (vips_type_find("VipsOperation", loader) == 0)
      throw FileError("the installed libvips cannot read its format. Save it as PNG or TIFF");
    const vips::VSource source = vips::VSource::new_from_file(path_.c_str());
    const std::unique_ptr<VipsArea, decltype(&vips_area_unref)> bytes(
        format_ == Format::Bmp ? VIPS_AREA(vips_source_map_blob(source.get_source())) : nullptr,
        vips_area_unref);
    if (format_ == Format::Bmp && !bytes) throw vips::VError();

    VImage picture;
    vips::VOption* options = VImage::option()
                                 ->set("out", &picture)
                                 ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                 ->set("fail_on", VIPS_FAIL_ON_ERROR);
    if (hasPages()) options->set("page", page);
    VImage::call(loader, bytes ? options->set("buffer", reinterpret_cast<VipsBlob*>(bytes.get()))
                               : options->set("source", source));
    checkLimits({picture.width(), picture.height()});
    return picture;
  }

  /// Streams the file unless its orientation needs rows out of order.
  VImage loadForTurning(int page) {
    const VImage picture = load(page);
    return intField(picture, VIPS_META_ORIENTATION, 1) == 1 ? picture : decodedInMemory(picture);
  }

  VImage openTiff(ScientificTiff& tiff, int index, bool headerOnly, PageInfo& info) {
    const ScientificTiff::Page page = tiff.page(index);
    info.pixelSize = page.pixelSize;
    info.position = positionOf(index);
    VImage picture =
        page.raw ? tiff.readSamples(index, headerOnly) : loadForTurning(page.directory);
    if (const int unused = page.channels - page.usedChannels; unused > 0) {
      if (!page.raw)
        picture = picture.extract_band(0, VImage::option()->set("n", picture.bands() - unused));
      info.notices.push_back(std::format(
          "The last {} of the file's {} channels are neither colour nor alpha, and are not used.",
          unused, page.channels));
    }
    return page.offset != 0 ? picture - page.offset : picture;
  }

  std::optional<PixelSize> resolutionOf(const VImage& picture) const {
    // Without a unit, a JPEG's density is only an aspect ratio.
    const bool stated = format_ == Format::Png || format_ == Format::Bmp ||
                        picture.get_typeof(VIPS_META_RESOLUTION_UNIT) != 0;
    return stated ? pixelSizeFromResolution(picture.xres(), picture.yres()) : std::nullopt;
  }

  static int greatestPnmValue(const VImage& picture) {
    constexpr const char* kField = "ppm-max-value";
    return picture.get_typeof(kField) != 0 && picture.get_double(kField) >= 1
               ? static_cast<int>(picture.get_double(kField))
               : 255;
  }

  std::filesystem::path path_;
  Format format_{};
  std::optional<ScientificTiff> tiff_;
  int pageCount_ = 1;
};

ImageFile::ImageFile(const std::filesystem::path& path) : path_(path) {
  const std::optional<Format> format = formatOfFile(path);
  decoder_ = naming(path, [&] { return std::make_unique<Decoder>(path, format); });
}

ImageFile::~ImageFile() = default;

int ImageFile::pageCount() const { return decoder_->pageCount(); }

Position ImageFile::positionOf(int page) const { return decoder_->positionOf(page); }

PageInfo ImageFile::info(int page) {
  PageInfo info;
  naming(path_, [&] { decoder_->open(page, true, info); });
  return info;
}

Page ImageFile::read(int page, const std::function<Image(Size, PixelType, int)>& allocate) {
  Page result;
  naming(path_, [&] {
    const auto decode = decoder_->open(page, false, result.info);
    if (!result.image)
      result.image = allocate(result.info.size, result.info.type, result.info.channels);
    decode(result.image);
  });
  return result;
}

std::optional<std::string> ImageFile::embeddedRecipe() {
  return naming(path_, [&] { return decoder_->embeddedRecipe(); });
}

Image readReference(const std::filesystem::path& path, int page) {
  ImageFile file(path);
  return file.read(file.pageCount() == 1 ? 0 : page).image;
}

}  // namespace limen

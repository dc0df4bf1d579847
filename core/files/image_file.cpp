#include "core/files/image_file.hpp"

#include <fmt/core.h>

#include <array>

#include "core/errors.hpp"
#include "core/files/as_viewed.hpp"
#include "core/files/embedded_recipe.hpp"
#include "core/files/formats.hpp"
#include "core/files/scientific_tiff.hpp"
#include "core/files/whole_file.hpp"

namespace limen {
namespace {

using vips::VImage;

/// Gives whatever goes wrong in `work` the file's name.
template <class Work>
auto naming(const std::filesystem::path& path, Work work) {
  std::string cause;
  try {
    return work();
  } catch (const vips::VError&) {
    cause = damaged(takeVipsError());
  } catch (const std::exception&) {
    cause = describeCurrentException();
  }
  throw FileError(fmt::format("cannot read '{}': {}", path.string(), cause));
}

int intField(const VImage& picture, const char* name, int fallback) {
  return picture.get_typeof(name) != 0 ? picture.get_int(name) : fallback;
}

}  // namespace

class ImageFile::Decoder {
 public:
  Decoder(const std::filesystem::path& path, std::optional<Format> format) : path_(path) {
    if (!format)
      throw FileError(fmt::format("it is not an image that Limen reads. Use {}", kFormatNames));
    startVips();
    format_ = *format;
    if (format_ == Format::Tiff) {
      pageCount_ = tiff_.emplace(path).pageCount();
    } else if (hasPages()) {
      pageCount_ = intField(load(0), VIPS_META_N_PAGES, 1);
    }
  }

  int pageCount() const { return pageCount_; }

  /// The picture is computed only when its pixels are asked for.
  VImage open(int index, bool headerOnly, PageInfo& info) {
    if (index < 0 || index >= pageCount_)
      throw FileError(fmt::format("it has no page {}", index + 1));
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

  std::optional<std::string> embeddedRecipe() {
    if (tiff_ && tiff_->description().starts_with(kRecipeKeyword)) {
      return tiff_->description().substr(tiff_->description().find(':') + 1);
    }
    if (format_ != Format::Png) return std::nullopt;
    const VImage picture = load(0);
    const std::unique_ptr<gchar*, decltype(&g_strfreev)> fields(
        vips_image_get_fields(picture.get_image()), g_strfreev);
    for (gchar** field = fields.get(); *field != nullptr; ++field) {
      if (std::string_view(*field).ends_with(kRecipeKeyword)) return picture.get_string(*field);
    }
    return std::nullopt;
  }

 private:
  bool hasPages() const {
    return format_ == Format::Tiff || format_ == Format::Gif || format_ == Format::WebP ||
           format_ == Format::Heif;
  }

  /// Each format goes to its own loader by name, so that no other loader ever sees a file.
  VImage load(int page) {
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
    VImage picture =
        page.raw ? tiff.readSamples(index, headerOnly) : loadForTurning(page.directory);
    if (const int unused = page.channels - page.usedChannels; unused > 0) {
      picture = picture.extract_band(0, VImage::option()->set("n", picture.bands() - unused));
      info.notices.push_back(fmt::format(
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

PageInfo ImageFile::info(int page) {
  PageInfo info;
  naming(path_, [&] { decoder_->open(page, true, info); });
  return info;
}

Page ImageFile::read(int page) {
  Page result;
  result.image =
      naming(path_, [&] { return imageFromVips(decoder_->open(page, false, result.info)); });
  return result;
}

std::optional<std::string> ImageFile::embeddedRecipe() {
  return naming(path_, [&] { return decoder_->embeddedRecipe(); });
}

}  // namespace limen

#include "core/files/as_viewed.hpp"

namespace limen {
namespace {

using vips::VImage;

VImage bands(const VImage& picture, int first, int count) {
  return picture.extract_band(first, VImage::option()->set("n", count));
}

double whiteOf(const VImage& picture) {
  return vips_band_format_isint(picture.format()) != 0 ? vips_image_get_format_max(picture.format())
                                                       : 1;
}

VImage roundedLike(const VImage& values, const VImage& original) {
  return (original.format() == VIPS_FORMAT_FLOAT ? values : values.rint()).cast(original.format());
}

VImage rgbFromCmyk(const VImage& picture) {
  if (picture.get_typeof(VIPS_META_ICC_NAME) != 0) {
    return picture.icc_transform(
        "srgb", VImage::option()
                    ->set("embedded", true)
                    ->set("depth", picture.format() == VIPS_FORMAT_UCHAR ? 8 : 16));
  }
  const double white = whiteOf(picture);
  const VImage rgb =
      roundedLike((white - bands(picture, 0, 3)) * (white - picture[3]) / white, picture);
  return picture.bands() > 4 ? rgb.bandjoin(picture[4]) : rgb;
}

}  // namespace

VImage asViewed(VImage picture) {
  picture = picture.autorot();
  if (picture.coding() == VIPS_CODING_LABQ || picture.interpretation() == VIPS_INTERPRETATION_LAB ||
      picture.interpretation() == VIPS_INTERPRETATION_LABS) {
    picture = picture.colourspace(VIPS_INTERPRETATION_sRGB);
  }
  const double white = whiteOf(picture);
  if (picture.format() != VIPS_FORMAT_UCHAR && picture.format() != VIPS_FORMAT_USHORT &&
      picture.format() != VIPS_FORMAT_FLOAT) {
    picture = picture.cast(VIPS_FORMAT_FLOAT);
  }
  if (picture.interpretation() == VIPS_INTERPRETATION_CMYK && picture.bands() >= 4)
    picture = rgbFromCmyk(picture);

  const int colours = picture.bands() < 3 ? 1 : 3;
  if (picture.bands() == colours) return picture;
  const VImage opacity = picture[colours] / white;
  return roundedLike(bands(picture, 0, colours) * opacity + (1 - opacity) * white, picture);
}

}  // namespace limen

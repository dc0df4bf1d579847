#include "tests/support/images.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <opencv2/imgproc.hpp>

#include "core/files/image_file.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen::testing {
namespace {

constexpr std::array kCvDepths{CV_8U, CV_16U, CV_32F, CV_16S, CV_32S, CV_64F};

int cvDepthOf(PixelType type) { return kCvDepths.at(static_cast<std::size_t>(type)); }

}  // namespace

cv::Mat matOf(const Image& image) {
  return {image.height, image.width, CV_MAKETYPE(cvDepthOf(image.type), image.channels), image.data,
          static_cast<std::size_t>(image.stride)};
}

Image imageOf(const cv::Mat& mat) {
  const auto type =
      static_cast<PixelType>(std::ranges::find(kCvDepths, mat.depth()) - kCvDepths.begin());
  Image image = Image::onHost({mat.cols, mat.rows}, type, mat.channels());
  if (image.width != image.paddedWidth()) {
    const cv::Mat rows(image.height, static_cast<int>(image.stride), CV_8U, image.data);
    cv::RNG(1).fill(rows.colRange(static_cast<int>(image.rowBytes()), rows.cols), cv::RNG::UNIFORM,
                    0, 256);
  }
  mat.copyTo(matOf(image));
  return image;
}

reference::Grid gridOf(const Image& image, int channel) {
  reference::Grid grid(image.width, image.height);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) grid(x, y) = image.at(x, y, channel);
  }
  return grid;
}

std::vector<reference::Grid> channelsOf(const Image& image) {
  std::vector<reference::Grid> channels(image.channels);
  for (int channel = 0; channel < image.channels; ++channel)
    channels[channel] = gridOf(image, channel);
  return channels;
}

reference::Depth depthOf(PixelType type) { return 8 * bytesOf(type); }

Image readImage(const std::filesystem::path& path) { return ImageFile(path).read(0).image; }

Image sample(const std::string& name) { return readImage("resources/samples/" + name); }

std::string difference(const Image& actual, const reference::Grid& expected) {
  if (actual.width != expected.width || actual.height != expected.height) {
    return std::format("the size is {}x{}, not {}x{}", actual.width, actual.height, expected.width,
                       expected.height);
  }
  for (int y = 0; y < actual.height; ++y) {
    for (int x = 0; x < actual.width; ++x) {
      const double value = actual.at(x, y);
      if (value != expected(x, y) && !(std::isnan(value) && std::isnan(expected(x, y)))) {
        return std::format("pixel ({}, {}) is {}, not {}", x, y, value, expected(x, y));
      }
    }
  }
  return {};
}

std::string difference(const Image& actual, const Image& expected) {
  if (actual.size() != expected.size() || actual.type != expected.type ||
      actual.channels != expected.channels) {
    return "the size or type differs";
  }
  for (int y = 0; y < actual.height; ++y) {
    if (std::memcmp(actual.row<std::byte>(y), expected.row<std::byte>(y), actual.rowBytes()) != 0) {
      return std::format("row {} differs: {}", y, difference(actual, gridOf(expected)));
    }
  }
  return {};
}

cv::Mat spiral(Size size, int pitch, std::uint8_t value) {
  cv::Mat mat = cv::Mat::zeros(size.height, size.width, CV_8U);
  const int margin = pitch / 2;
  std::vector<cv::Point> corners{{margin, margin}};
  for (int near = margin;; near += pitch) {
    const int right = size.width - 1 - near;
    const int bottom = size.height - 1 - near;
    if (std::min(right, bottom) - near < 2 * pitch) break;
    corners.insert(corners.end(),
                   {{right, near}, {right, bottom}, {near, bottom}, {near, near + pitch}});
  }
  cv::polylines(mat, corners, false, value);
  return mat;
}

Size Dice::size() {
  const auto side = [this](std::initializer_list<int> landmarks) {
    const int kind = between(0, 5);
    if (kind == 0) return between(1, 5);
    return kind <= 2 ? between(6, 90) : among(landmarks) + between(-3, 4);
  };
  if (oneIn(8)) return {between(500, 1100), between(130, 210)};  // Several strips and tiles.
  return {side({8, 16, 32, 64, 128, 240, 248, 256, 480}), side({8, 32, 64, 66, 128})};
}

Image Dice::image(Size size, PixelType type, int channels) {
  const int coarseness = among({1, 3, 9, 30});
  cv::Mat coarse(size.height / coarseness + 1, size.width / coarseness + 1, CV_32FC(channels));
  cv::RNG(engine_()).fill(coarse, cv::RNG::UNIFORM, 0, 1);
  if (oneIn(3)) cv::threshold(coarse, coarse, 0.5, 1, cv::THRESH_BINARY);
  cv::Mat fine;
  cv::resize(coarse, fine, {size.width, size.height}, 0, 0,
             among({cv::INTER_NEAREST, cv::INTER_LINEAR}));

  double range = among({255, 255, 255, 6});
  if (type == PixelType::U16) range = among({65535, 65535, 4095, 300});
  if (type == PixelType::F32) range = among({1.0, 1e-20, 1000.0, 1e25});
  fine.convertTo(fine, cvDepthOf(type), range, type == PixelType::F32 && oneIn(2) ? -range / 3 : 0);
  if (type == PixelType::F32 && oneIn(3)) {
    for (const float odd : {kNaN, -kNaN, kInfinity, -kInfinity}) {
      fine.ptr<float>(between(0, size.height - 1))[between(0, size.width * channels - 1)] = odd;
    }
  }
  return imageOf(fine);
}

}  // namespace limen::testing

#include "tests/bench/workloads.hpp"

#include <cstdlib>
#include <format>
#include <opencv2/imgproc.hpp>

#include "core/files/list_images.hpp"
#include "core/recipe/recipe_json.hpp"
#include "tests/support/images.hpp"
#include "tests/support/trial.hpp"

namespace limen::bench {
namespace {

using Content = Workload::Content;

constexpr Size kSmall{512, 512};
constexpr Size kHd{1920, 1080};
constexpr Size k4k{3840, 2160};
constexpr Size kOdd{4093, 2161};
constexpr Size k8k{7680, 4320};
constexpr Size k330Megapixels{24288, 13662};

cv::Mat asRgb(const cv::Mat& picture) {
  cv::Mat rgb = picture.clone();
  if (rgb.channels() == 1) cv::cvtColor(rgb, rgb, cv::COLOR_GRAY2RGB);
  return rgb;
}

/// Both flanks of the line are weak edges all the way, and only its start is strong.
cv::Mat weakSpiral(Size size) {
  cv::Mat line = testing::spiral(size, 6, 80);
  line(cv::Rect(0, 0, 40, 6)) *= 3;
  return line;
}

}  // namespace

std::vector<Picture> photos() {
  const char* data = std::getenv("LIMEN_TEST_DATA");
  std::vector<Picture> found;
  for (const auto& path :
       imagesIn(data != nullptr ? std::filesystem::path(data) / "photos" : "resources/samples")) {
    found.push_back({path.stem().string(), asRgb(testing::matOf(testing::readImage(path)))});
  }
  return found;
}

cv::Mat tiled(const cv::Mat& picture, Size size) {
  cv::Mat large;
  cv::copyMakeBorder(picture, large, 0, std::max(size.height - picture.rows, 0), 0,
                     std::max(size.width - picture.cols, 0), cv::BORDER_REFLECT);
  return large({0, 0, size.width, size.height});
}

std::vector<Picture> Workload::pictures(const std::vector<Picture>& photos) const {
  if (content == Content::Photos) return photos;
  if (content == Content::FirstPhoto) return {photos.front()};
  if (content == Content::Texture)
    return {{"gravel", asRgb(testing::matOf(testing::sample("gravel.png")))}};
  if (content == Content::Spiral) return {{"spiral", asRgb(weakSpiral(size))}};
  cv::Mat noise(size.height, size.width, CV_8U);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  return {{"noise", asRgb(noise)}};
}

Image Workload::input(const Picture& picture) const {
  cv::Mat pixels = tiled(picture.rgb, size);
  if (gray || task.chain == Chain::Labels) cv::cvtColor(pixels, pixels, cv::COLOR_RGB2GRAY);
  if (task.chain == Chain::Labels) cv::threshold(pixels, pixels, 0, 255, cv::THRESH_OTSU);
  if (type != PixelType::U8)
    pixels.convertTo(pixels, type == PixelType::U16 ? CV_16U : CV_32F, 257);
  return testing::imageOf(pixels);
}

Recipe Workload::recipe() const {
  if (task.chain == Chain::Otsu) return builtinRecipe("otsu");
  if (task.chain == Chain::Labels)
    return recipeFromJson(R"({"format": 1, "stages": [{"type": "gray"}, {"type": "objects"}]})");
  return testing::recipeWith(
      "canny", {std::format("blur.sigma={}", task.sigma), std::format("blur.size={}", task.window),
                std::format("gradient.aperture={}", task.aperture),
                task.l2 ? "gradient.norm=l2" : "gradient.norm=l1",
                automatic ? "edges.low=auto" : std::format("edges.low={}", task.low),
                automatic ? "edges.high=auto" : std::format("edges.high={}", task.high)});
}

cv::Mat Workload::expected(const Image& input, const Task& resolved) const {
  if (type == PixelType::U8 || task.chain == Chain::Otsu) {
    OpenCvChain chain;
    chain.run(resolved, testing::matOf(input), true);
    if (task.chain == Chain::Otsu) chain.result.convertTo(chain.result, CV_8U);
    return chain.result;
  }
  const reference::Depth depth = testing::depthOf(type);
  const reference::Sobel sobel{task.aperture, task.l2};
  const reference::Grid blurred = reference::blur(
      reference::gray(testing::channelsOf(input), "bt601", depth), task.sigma, task.window, depth);
  reference::Grid edges =
      reference::hysteresis(reference::thin(reference::gradient(blurred, sobel, depth)), sobel,
                            resolved.low, resolved.high);
  return cv::Mat(edges.height, edges.width, CV_64F, edges.values.data()) > 0;
}

std::vector<Workload> workloads() {
  const Task deep{.low = 50 * 257, .high = 100 * 257};
  const Task otsu{.chain = Chain::Otsu};
  const Task labels{.chain = Chain::Labels};
  return {
      {"Edge chain", k4k},
      {"Edge chain", kSmall},
      {"Edge chain", kHd},
      {"Edge chain", kOdd},
      {"Edge chain", k8k},
      {.name = "Edge chain, AVX2 only", .size = k4k, .avx2Only = true},
      {"Edge chain, L1", k4k, {.l2 = false}},
      {.name = "Edge chain, gray input", .size = k4k, .gray = true},
      {"Edge chain, sigma 0.5", k4k, {.sigma = 0.5}},
      {"Edge chain, sigma 1.4 in 9x9", k4k, {.window = 9}},
      {"Edge chain, sigma 5", k4k, {.sigma = 5, .window = 31, .low = 15, .high = 30}},
      {"Edge chain, aperture 5", k4k, {.aperture = 5, .low = 700, .high = 1400}},
      {"Edge chain, aperture 7", k4k, {.aperture = 7, .low = 10000, .high = 20000}},
      {.name = "Edge chain, automatic thresholds", .size = k4k, .automatic = true},
      {.name = "Edge chain, automatic thresholds", .size = {1920, 1080}, .automatic = true},
      {"Edge chain, dense texture", k4k, {}, Content::Texture},
      {"Edge chain, noise", k4k, {}, Content::Noise},
      {"Edge chain, spiral", k4k, {}, Content::Spiral},
      {"Edge chain, one photo", k4k, {}, Content::FirstPhoto},
      {"Edge chain, one photo, uint16", k4k, deep, Content::FirstPhoto, false, PixelType::U16},
      {"Edge chain, one photo, float32", k4k, deep, Content::FirstPhoto, false, PixelType::F32},
      {"Edge chain, one photo", k8k, {}, Content::FirstPhoto},
      {"Edge chain, one photo", k330Megapixels, {}, Content::FirstPhoto},
      {"Canny from gray, no blur", k4k, {.sigma = 0}, Content::Photos, true},
      {"Canny from gray, no blur", k8k, {.sigma = 0}, Content::Photos, true},
      {"Otsu chain", k4k, otsu},
      {"Otsu chain", kSmall, otsu},
      {"Otsu chain", kHd, otsu},
      {"Otsu chain", kOdd, otsu},
      {"Otsu chain", k8k, otsu},
      {"Otsu chain, noise", k4k, otsu, Content::Noise},
      {"Otsu chain, uint16", k4k, otsu, Content::Photos, false, PixelType::U16},
      {"Labels and statistics", k4k, labels},
      {"Labels and statistics", kSmall, labels},
      {"Labels and statistics", k8k, labels},
      {"Labels and statistics, noise", k4k, labels, Content::Noise},
      {"Labels and statistics, spiral", k4k, labels, Content::Spiral},
  };
}

}  // namespace limen::bench

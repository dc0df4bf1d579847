#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <random>
#include <string>

#include "kernels/image.hpp"
#include "tests/reference/reference.hpp"

// Making and comparing images, for tests and benchmarks. Both run from the root of the checkout.

namespace limen::testing {

/// Shares the pixels of a host image.
cv::Mat matOf(const Image& image);
/// A copy whose padding holds noise, which no result may depend on.
Image imageOf(const cv::Mat& mat);
reference::Grid gridOf(const Image& image, int channel = 0);
std::vector<reference::Grid> channelsOf(const Image& image);
reference::Depth depthOf(PixelType type);

Image readImage(const std::filesystem::path& path);
/// From resources/samples.
Image sample(const std::string& name);

/// Empty if they are equal, with NaN equal to NaN; otherwise how they differ.
std::string difference(const Image& actual, const reference::Grid& expected);
/// The same for two images, byte for byte.
std::string difference(const Image& actual, const Image& expected);

/// One line that winds from the top left corner to the middle, `pitch` pixels from turn to turn.
cv::Mat spiral(Size size, int pitch, std::uint8_t value);

/// Seeded choices for property tests.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  double real(double least, double most) {
    return least + (most - least) * between(0, 1 << 20) / (1 << 20);
  }
  bool oneIn(int chances) { return between(1, chances) == 1; }
  template <class T>
  T among(std::initializer_list<T> options) {
    return options.begin()[between(0, static_cast<int>(options.size()) - 1)];
  }

  /// Mostly tiny, or beside the widths at which vectors, words, warps and tiles end.
  Size size();
  PixelType pixelType() {
    return among({PixelType::U8, PixelType::U8, PixelType::U16, PixelType::F32});
  }
  /// Noise, smooth hills, or flat blocks full of ties. Some float images hold NaN and infinity.
  Image image(Size size, PixelType type, int channels);

 private:
  std::mt19937 engine_;
};

}  // namespace limen::testing

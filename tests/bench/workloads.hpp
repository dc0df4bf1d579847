#pragma once

#include <string>
#include <vector>

#include "core/recipe/recipe.hpp"
#include "tests/bench/opencv_chain.hpp"

namespace limen::bench {

struct Picture {
  std::string name;
  cv::Mat rgb;
};

/// The photos in LIMEN_TEST_DATA, or else the samples.
std::vector<Picture> photos();

/// Mirrored and repeated, or cropped, to a size.
cv::Mat tiled(const cv::Mat& picture, Size size);

/// One row of the table.
struct Workload {
  enum class Content : std::uint8_t { Photos, FirstPhoto, Texture, Noise, Spiral };

  std::string name;
  Size size;
  Task task{};
  Content content = Content::Photos;
  bool gray = false;
  PixelType type = PixelType::U8;
  /// Limen chooses the thresholds, and the peer is given them.
  bool automatic = false;
  bool avx2Only = false;

  std::vector<Picture> pictures(const std::vector<Picture>& photos) const;
  Image input(const Picture& picture) const;
  Recipe recipe() const;
  /// The peers' edge detectors take only 8 bits, and NPP only 32-bit sizes.
  bool hasPeer() const { return type == PixelType::U8 && size.pixels() < (1 << 28); }
  /// What OpenCV computes or, where it cannot, the naive reference.
  cv::Mat expected(const Image& input, const Task& resolved) const;
};

/// Each chain's first row is its 4K photos, which the others' cost is compared with.
std::vector<Workload> workloads();

}  // namespace limen::bench

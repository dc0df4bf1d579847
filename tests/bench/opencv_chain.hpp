#pragma once

#include <opencv2/core.hpp>

#include "tests/bench/peer.hpp"

namespace limen::bench {

/// The task in the OpenCV that this program links.
struct OpenCvChain {
  cv::Mat gray, blurred, result, stats, centroids;

  /// `rasterOrder` numbers labels as Limen does, and is slower.
  void run(const Task& task, const cv::Mat& input, bool rasterOrder = false);
};

}  // namespace limen::bench

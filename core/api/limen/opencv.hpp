// Limen on cv::Mat. It is all inline, so it works with whichever OpenCV the program uses.

#pragma once

#include <opencv2/core.hpp>
#include <stdexcept>

#include "limen.hpp"

namespace limen {

/// Shares the pixels. Three channels are BGR.
inline Pixels pixelsOf(const cv::Mat& image) {
  const int depth = image.depth();
  if (image.empty() || image.dims != 2 || (image.channels() != 1 && image.channels() != 3) ||
      (depth != CV_8U && depth != CV_16U && depth != CV_32F && depth != CV_32S))
    throw std::invalid_argument(
        "Limen takes a cv::Mat that is not empty, with 1 or 3 channels of CV_8U, CV_16U or CV_32F");
  SampleType type = depth == CV_8U ? SampleType::Uint8 : SampleType::Uint16;
  if (depth == CV_32F || depth == CV_32S)
    type = depth == CV_32F ? SampleType::Float32 : SampleType::Int32;
  return {image.data,    image.cols, image.rows,
          image.step[0], type,       image.channels() == 3 ? Channels::Bgr : Channels::Gray};
}

inline cv::Mat apply(Pipeline& pipeline, const cv::Mat& image) {
  constexpr int kDepths[] = {CV_8U, CV_16U, CV_32F, CV_32S};
  const Pixels made = pipeline.run(pixelsOf(image));
  cv::Mat result(
      made.height, made.width,
      CV_MAKETYPE(kDepths[static_cast<int>(made.type)], made.channels == Channels::Gray ? 1 : 3));
  pipeline.copyResultTo(pixelsOf(result));
  return result;
}

namespace detail {

inline cv::Mat maskOf(Pipeline& pipeline, const cv::Mat& image) {
  const Pixels input = pixelsOf(image);
  cv::Mat mask(image.size(), CV_8U);
  pipeline.run(input, pixelsOf(mask));
  return mask;
}

}  // namespace detail

/// The same as cvtColor, GaussianBlur in 5x5 with sigma 1.4, and Canny with the L2 norm.
inline cv::Mat canny(const cv::Mat& image, double low, double high) {
  thread_local Pipeline pipeline("canny");
  return detail::maskOf(pipeline.set("edges.low", low).set("edges.high", high), image);
}

/// With automatic thresholds.
inline cv::Mat canny(const cv::Mat& image) {
  thread_local Pipeline pipeline("canny");
  return detail::maskOf(pipeline, image);
}

/// 255 above Otsu's level, which is NaN for a constant image.
inline cv::Mat otsu(const cv::Mat& image, double* level = nullptr) {
  thread_local Pipeline pipeline("otsu");
  cv::Mat mask = detail::maskOf(pipeline, image);
  if (level != nullptr) *level = pipeline.value("threshold.level");
  return mask;
}

}  // namespace limen

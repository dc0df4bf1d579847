#pragma once

#include <memory>
#include <string>

#include "kernels/image.hpp"

namespace limen::ui {

// OpenCV's videoio brings in hundreds of libraries, so it sits in a module that loads on first use.
// Everything here throws FileError.

class VideoReader {
 public:
  VideoReader() = default;
  VideoReader(const VideoReader&) = delete;
  VideoReader& operator=(const VideoReader&) = delete;
  virtual ~VideoReader() = default;

  /// As 8-bit RGB. Empty at the end of a file, or when a camera has gone.
  virtual Image next() = 0;
  virtual double framesPerSecond() const = 0;
};

class VideoWriter {
 public:
  VideoWriter() = default;
  VideoWriter(const VideoWriter&) = delete;
  VideoWriter& operator=(const VideoWriter&) = delete;
  virtual ~VideoWriter() = default;

  /// 8-bit RGB, all of one size.
  virtual void add(const Image& frame) = 0;
  /// Until this, there is nothing under the file's name.
  virtual void finish() = 0;
};

struct VideoModule {
  std::unique_ptr<VideoReader> (*openFile)(const std::string& path);
  std::unique_ptr<VideoReader> (*openCamera)(int number);
  /// The ending picks the codec: H.264 for .mp4, Motion JPEG for .avi, and lossless FFV1 for .mkv.
  std::unique_ptr<VideoWriter> (*create)(const std::string& path, double framesPerSecond);

  static const VideoModule& get();
};

}  // namespace limen::ui

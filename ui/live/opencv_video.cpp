// The module that VideoModule::get loads.

#include <unistd.h>

#include <filesystem>
#include <format>
#include <map>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "core/errors.hpp"
#include "core/files/atomic_file.hpp"
#include "core/files/whole_file.hpp"
#include "ui/live/video.hpp"

namespace limen::ui {
namespace {

namespace fs = std::filesystem;

cv::Mat matOf(const Image& rgb) {
  return {rgb.height, rgb.width, CV_8UC3, rgb.data, static_cast<std::size_t>(rgb.stride)};
}

class Capture : public VideoReader {
 public:
  /// One back end is named, so that a file's name is never taken for a pipeline or a pattern.
  template <class Place>
  Capture(const Place& place, cv::VideoCaptureAPIs backend, const std::string& failure) {
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    if (!capture_.open(place, backend)) throw FileError(failure);
  }

  Image next() override {
    if (!capture_.read(bgr_)) return {};
    Image frame = Image::allocate(*pool_, Memory::Host, {bgr_.cols, bgr_.rows}, PixelType::U8, 3);
    cv::cvtColor(bgr_, matOf(frame), cv::COLOR_BGR2RGB);
    return frame;
  }

  double framesPerSecond() const override {
    const double stated = capture_.get(cv::CAP_PROP_FPS);
    return stated > 0 ? stated : 25;
  }

 private:
  cv::VideoCapture capture_;
  cv::Mat bgr_;
  std::shared_ptr<BufferPool> pool_ = BufferPool::forHost();
};

class Encoder : public VideoWriter {
 public:
  Encoder(const fs::path& path, double rate)
      : path_(absolute(path)), partial_(partialPathOf(path_) += path.extension()), rate_(rate) {
    const std::map<std::string, const char*> codecs{
        {".mp4", "avc1"}, {".avi", "MJPG"}, {".mkv", "FFV1"}};
    const auto found = codecs.find(path.extension());
    if (found == codecs.end()) fail("end the name in .mp4, .avi or .mkv");
    codec_ = cv::VideoWriter::fourcc(found->second[0], found->second[1], found->second[2],
                                     found->second[3]);
  }
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() override {
    writer_.release();
    unlink(partial_.c_str());
  }

  void add(const Image& frame) override {
    cv::cvtColor(matOf(frame), bgr_, cv::COLOR_RGB2BGR);
    if (frames_++ == 0 && !writer_.open(partial_, cv::CAP_FFMPEG, codec_, rate_, bgr_.size()))
      fail("the folder is not writable, or FFmpeg lacks the codec. Choose another name or ending");
    writer_.write(bgr_);
  }

  void finish() override {
    writer_.release();
    // OpenCV says nothing of writes that fail.
    cv::VideoCapture written(partial_, cv::CAP_FFMPEG);
    written.set(cv::CAP_PROP_FORMAT, -1);
    int found = 0;
    while (written.grab()) ++found;
    if (found == 0 || found < frames_)
      fail("not all of its frames reached the disk. Free some space");
    if (std::rename(partial_.c_str(), path_.c_str()) != 0) throwCannotWrite(path_);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw FileError(std::format("cannot write '{}': {}", path_.string(), cause));
  }

  fs::path path_;
  fs::path partial_;
  double rate_;
  int codec_ = 0;
  int frames_ = 0;
  cv::VideoWriter writer_;
  cv::Mat bgr_;
};

std::unique_ptr<VideoReader> openFile(const std::string& path) {
  readStart(path, 1);  // Names the cause if it cannot be read at all.
  return std::make_unique<Capture>(
      fs::absolute(path).string(), cv::CAP_FFMPEG,
      std::format("cannot read '{}': it is cut off, or not a video that FFmpeg knows", path));
}

std::unique_ptr<VideoReader> openCamera(int number) {
  return std::make_unique<Capture>(
      number, cv::CAP_V4L2,
      std::format("camera {} is missing, in use or not allowed. Plug it in, close other programs "
                  "that use it, and try again",
                  number));
}

std::unique_ptr<VideoWriter> create(const std::string& path, double framesPerSecond) {
  return std::make_unique<Encoder>(path, framesPerSecond);
}

}  // namespace

extern "C" const VideoModule kLimenVideo{openFile, openCamera, create};

}  // namespace limen::ui

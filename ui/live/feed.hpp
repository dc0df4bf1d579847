#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "ui/live/video.hpp"

namespace limen::ui {

/// Reads a video on a thread of its own, and keeps only the newest frame.
class Feed {
 public:
  struct Frame {
    Image pixels;
    int number = 0;  ///< From 1.
  };

  /// These are called on the feed's thread.
  struct Listener {
    std::function<void()> frameCame;
    /// A file has ended, or with a message, the feed or a recording has failed.
    std::function<void(const std::string& failure)> stopped;
    std::function<void()> recorded;
  };

  /// Turns frames into a file.
  struct Recording {
    std::string path;
    std::function<Image(const Image&)> process;
  };

  using Opener = std::function<std::unique_ptr<VideoReader>()>;

  /// It starts out playing. A camera sets its own pace, and has no end.
  Feed(Opener open, bool camera, Listener listener);

  void setPlaying(bool playing);
  /// While paused, asks for one more frame.
  void step();
  /// Every frame goes into it: those of a file from its start, as fast as they can.
  void record(Recording recording);
  void stopRecording();

  /// Empty if there is no new one.
  Frame take();
  int dropped() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run(const std::stop_token& stop);
  void readOne(const std::stop_token& stop);
  void followRecording();
  void endRecording();

  Opener open_;
  bool camera_;
  Listener listener_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  bool playing_ = true;
  bool stepping_ = false;
  bool recording_ = false;
  std::optional<Recording> asked_;
  Frame newest_;
  int dropped_ = 0;

  // The thread's alone.
  std::unique_ptr<VideoReader> reader_;
  std::unique_ptr<VideoWriter> writer_;
  std::function<Image(const Image&)> process_;
  int number_ = 0;
  Clock::time_point due_;
  std::jthread thread_;
};

}  // namespace limen::ui

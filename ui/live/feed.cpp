#include "ui/live/feed.hpp"

#include <utility>

#include "core/errors.hpp"

namespace limen::ui {

Feed::Feed(Opener open, bool camera, Listener listener)
    : open_(std::move(open)),
      camera_(camera),
      listener_(std::move(listener)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Feed::setPlaying(bool playing) {
  const std::scoped_lock lock(mutex_);
  playing_ = playing;
  changed_.notify_one();
}

void Feed::step() {
  const std::scoped_lock lock(mutex_);
  stepping_ = true;
  changed_.notify_one();
}

void Feed::record(Recording recording) {
  const std::scoped_lock lock(mutex_);
  asked_ = std::move(recording);
  recording_ = true;
  changed_.notify_one();
}

void Feed::stopRecording() {
  const std::scoped_lock lock(mutex_);
  recording_ = false;
}

Feed::Frame Feed::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(newest_, {});
}

int Feed::dropped() const {
  const std::scoped_lock lock(mutex_);
  return dropped_;
}

void Feed::run(const std::stop_token& stop) {
  const auto guarded = [this](auto work) {
    try {
      work();
    } catch (const std::exception&) {
      writer_.reset();
      reader_.reset();
      stopRecording();
      setPlaying(false);
      listener_.stopped(describeCurrentException());
    }
  };
  // A paused camera is still read, or its next frame would be an old one.
  const auto hasWork = [this] {
    return playing_ || stepping_ || recording_ || writer_ || (camera_ && reader_);
  };
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, hasWork)) break;
    lock.unlock();
    guarded([&] { readOne(stop); });
  }
  guarded([this] { endRecording(); });
}

void Feed::readOne(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool stepped = std::exchange(stepping_, false);
  lock.unlock();
  followRecording();
  if (!reader_) {
    reader_ = open_();
    number_ = 0;
  }
  const Image pixels = reader_->next();
  if (!pixels) {
    endRecording();
    if (camera_)
      throw FileError("the camera has stopped sending pictures. Check its cable, and press Play");
    if (number_ == 0) throw FileError("the video has no frame that can be read");
    reader_.reset();
    setPlaying(false);
    return listener_.stopped({});
  }
  if (writer_) writer_->add(process_(pixels));

  lock.lock();
  if (!camera_ && !writer_ && playing_) {
    changed_.wait_until(lock, stop, due_, [this] { return !playing_; });
    // After a pause or a slow stretch it goes on from now, and does not hurry.
    const auto period = std::chrono::duration_cast<Clock::duration>(
        std::chrono::duration<double>(1 / reader_->framesPerSecond()));
    due_ = std::max(due_, Clock::now() - period) + period;
  }
  ++number_;
  if (camera_ && !playing_ && !stepped) return;
  const bool untaken = static_cast<bool>(std::exchange(newest_, {pixels, number_}).pixels);
  dropped_ += untaken && !writer_ ? 1 : 0;
  lock.unlock();
  if (!untaken) listener_.frameCame();
}

void Feed::followRecording() {
  std::unique_lock lock(mutex_);
  const std::optional<Recording> asked = std::exchange(asked_, std::nullopt);
  const bool wanted = recording_;
  lock.unlock();
  if (!wanted) endRecording();
  if (!asked || !wanted) return;
  if (!camera_ || !reader_) {
    reader_ = open_();
    number_ = 0;
  }
  writer_ = VideoModule::get().create(asked->path, reader_->framesPerSecond());
  process_ = asked->process;
}

void Feed::endRecording() {
  if (!writer_) return;
  stopRecording();
  process_ = {};
  std::exchange(writer_, nullptr)->finish();
  listener_.recorded();
}

}  // namespace limen::ui

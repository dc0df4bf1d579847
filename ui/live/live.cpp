#include "ui/live/live.hpp"

#include <QFileInfo>

#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

Live::Live(Session& session, QObject* parent) : QObject(parent), session_(session) {
  const auto resultCame = [this] {
    if (std::exchange(awaitingResult_, false)) takeFrame();
  };
  // Queued, so that the result is painted first.
  connect(&session, &Session::showingChanged, this, resultCame, Qt::QueuedConnection);
  connect(&session, &Session::failed, this, resultCame, Qt::QueuedConnection);
  connect(&session.album(), &Album::currentChanged, this, &Live::followAlbum, Qt::QueuedConnection);
}

QStringList Live::endings() {
  return {"mp4", "mkv", "avi", "mov", "m4v", "mpg", "mpeg", "ogv", "webm", "wmv"};
}

void Live::openFile(const QString& path) {
  open(
      QFileInfo(path).fileName(),
      [file = pathOf(path)] { return VideoModule::get().openFile(file); }, false);
  path_ = path;
}

void Live::openCamera(int number) {
  open(
      tr("Camera %1").arg(number), [number] { return VideoModule::get().openCamera(number); },
      true);
}

void Live::open(const QString& name, Feed::Opener opener, bool camera) {
  feed_.reset();
  mailbox_ = std::make_unique<QObject>();
  name_ = name;
  path_.clear();
  recordingTo_.clear();
  entry_ = number_ = 0;
  playing_ = true;
  awaitingResult_ = false;
  rateClock_.start();
  connect(this, &Live::frameCame, mailbox_.get(), [this] { takeFrame(); });
  connect(this, &Live::feedStopped, mailbox_.get(),
          [this](const QString& failure) { stop(failure); });
  connect(this, &Live::recorded, mailbox_.get(), [this] {
    Q_EMIT session_.told(tr("Saved %1").arg(std::exchange(recordingTo_, {})));
    Q_EMIT changed();
  });
  feed_ = std::make_unique<Feed>(
      std::move(opener), camera,
      Feed::Listener{[this] { Q_EMIT frameCame(); },
                     [this](const std::string& failure) { Q_EMIT feedStopped(sentence(failure)); },
                     [this] { Q_EMIT recorded(); }});
  Q_EMIT changed();
}

void Live::setPlaying(bool playing) {
  if (!feed_ || std::exchange(playing_, playing) == playing) return;
  feed_->setPlaying(playing);
  rateClock_.start();
  framesSinceRate_ = 0;
  rate_ = 0;
  // What is on show stays, and now gets its thumbnails and measurements.
  playing ? takeFrame() : session_.album().replacePixels(entry_, shown_, false);
  Q_EMIT changed();
}

void Live::step() {
  if (!feed_) return;
  setPlaying(false);
  stepping_ = true;
  awaitingResult_ = false;
  takeFrame();
  if (stepping_) feed_->step();
}

void Live::record(const QString& path) {
  if (!feed_ || recording()) return;
  if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(path_)) {
    Q_EMIT session_.failed(
        tr("That would replace the video that the result comes from. Choose another name."));
    return;
  }
  const Comparison& comparison = session_.comparison();
  const auto [mode, shots] = comparison.asOnePicture();
  const Display display = comparison.displayOf(shots.front().port);
  const auto process = [mode = mode, shots = shots, display, gpu = session_.usesGpu(),
                        engine = std::shared_ptr<Engine>()](const Image& frame) mutable {
    if (!engine)
      engine = std::make_shared<Engine>(gpu ? makeCudaBackend() : makeCpuBackend(),
                                        EngineOptions{.mayFallBack = true});
    return engine->resiliently([&] {
      return rgbOf(qImageOf(computeShowing(*engine, Source(frame), mode, shots, {})
                                .render(engine->backend(), 1, display)));
    });
  };
  recordingTo_ = path;
  feed_->record({pathOf(path), process});
  setPlaying(true);
  Q_EMIT changed();
}

void Live::stopRecording() {
  if (feed_) feed_->stopRecording();
}

void Live::takeFrame() {
  if (!feed_ || awaitingResult_ || !(playing_ || stepping_)) return;
  const Feed::Frame frame = feed_->take();
  if (!frame.pixels) return;
  stepping_ = false;
  awaitingResult_ = true;
  shown_ = frame.pixels;
  number_ = frame.number;
  if (entry_ == 0) {
    entry_ = session_.album().add(shown_, name_);
  } else {
    session_.album().replacePixels(entry_, shown_, playing_);
  }
  ++framesSinceRate_;
  if (rateClock_.elapsed() >= 500)
    rate_ = 1000.0 * std::exchange(framesSinceRate_, 0) / static_cast<double>(rateClock_.restart());
  Q_EMIT changed();
}

void Live::stop(const QString& failure) {
  // The last frame is never dropped.
  awaitingResult_ = false;
  takeFrame();
  stepping_ = false;
  setPlaying(false);
  if (failure.isEmpty()) return;
  recordingTo_.clear();
  Q_EMIT session_.failed(failure);
  Q_EMIT changed();
}

void Live::followAlbum() {
  if (entry_ != 0 && !onShow()) {
    awaitingResult_ = false;
    if (!recording()) setPlaying(false);
  }
  if (entry_ != 0 && session_.album().rowWithId(entry_) < 0) feed_.reset();
  Q_EMIT changed();
}

}  // namespace limen::ui

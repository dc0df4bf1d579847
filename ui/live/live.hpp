#pragma once

#include <QElapsedTimer>

#include "ui/live/feed.hpp"
#include "ui/model/session.hpp"

namespace limen::ui {

/// Makes a video or a camera the image on show. The next frame is taken only when the last one's
/// result is there, so late ones are dropped.
class Live : public QObject {
  Q_OBJECT

 public:
  Live(Session& session, QObject* parent);

  /// Such as "mp4".
  static QStringList endings();

  void openFile(const QString& path);
  void openCamera(int number);
  void open(const QString& name, Feed::Opener opener, bool camera);

  bool onShow() const { return feed_ && entry_ != 0 && session_.album().currentId() == entry_; }
  bool playing() const { return playing_; }
  void setPlaying(bool playing);
  void step();
  bool recording() const { return !recordingTo_.isEmpty(); }
  /// Saves what the view shows, with the recipe as it is now.
  void record(const QString& path);
  void stopRecording();

  int frameNumber() const { return number_; }
  int dropped() const { return feed_ ? feed_->dropped() : 0; }
  /// Of the frames shown in the last half second or so.
  double framesPerSecond() const { return rate_; }

 Q_SIGNALS:
  void changed();
  /// These three come from the feed's thread.
  void frameCame();
  void feedStopped(const QString& failure);
  void recorded();

 private:
  void takeFrame();
  void stop(const QString& failure);
  void followAlbum();

  Session& session_;
  QString name_;
  QString path_;
  QString recordingTo_;
  int entry_ = 0;
  int number_ = 0;
  bool playing_ = false;
  /// A frame is owed, though it is paused.
  bool stepping_ = false;
  bool awaitingResult_ = false;
  Image shown_;
  QElapsedTimer rateClock_;
  int framesSinceRate_ = 0;
  double rate_ = 0;
  /// What a closed feed has queued goes with this.
  std::unique_ptr<QObject> mailbox_;
  std::unique_ptr<Feed> feed_;
};

}  // namespace limen::ui

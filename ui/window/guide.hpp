#pragma once

#include "core/lessons/lesson.hpp"
#include "ui/panels/caption_bar.hpp"
#include "ui/panels/inspector.hpp"
#include "ui/viewer/viewer.hpp"

namespace limen::ui {

/// Leads through a lesson or, in a presentation without one, through the stages. The user's recipe
/// and images wait meanwhile, untouched.
class Guide : public QObject {
  Q_OBJECT

 public:
  Guide(Session& session, Viewer& viewer, Inspector& inspector, CaptionBar& caption);

  static const std::vector<Lesson>& builtinLessons();

  void start(const Lesson& lesson);
  void open(const QString& path);
  void endLesson();
  bool inLesson() const { return lesson_.has_value(); }
  bool presenting() const { return presenting_; }
  void setPresenting(bool presenting);
  void step(int by);

 Q_SIGNALS:
  void changed();

 private:
  void showStep();
  void showImage(const Lesson::Step& step);
  void aim();
  void captionStage();

  Session& session_;
  Viewer& viewer_;
  Inspector& inspector_;
  CaptionBar& caption_;
  std::optional<Lesson> lesson_;
  int step_ = 0;
  /// The step's zoom and pixel are set once its image is on show.
  bool aiming_ = false;
  bool presenting_ = false;
  int usersImage_ = 0;
  int lessonsImage_ = 0;
};

}  // namespace limen::ui

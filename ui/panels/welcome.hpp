#pragma once

#include <QWidget>

namespace limen::ui {

/// The empty window: it invites a drop, and offers the samples.
class Welcome : public QWidget {
  Q_OBJECT

 public:
  Welcome();

 Q_SIGNALS:
  void browse();
  void lessonWanted();
  void sampleChosen(const QString& resource);
};

/// The paths of the samples among the program's resources.
QStringList sampleResources();

}  // namespace limen::ui

#pragma once

#include <QMimeData>
#include <QWidget>

#include "ui/model/session.hpp"
#include "ui/panels/banner.hpp"

namespace limen::ui {

/// Gets images and recipes in, and recipes out.
class Opener : public QObject {
  Q_OBJECT

 public:
  Opener(Session& session, Banner& offers, QWidget* window);

  /// Images, folders, videos, and .limen and .lesson files.
  void open(const QStringList& paths);
  static bool canTake(const QMimeData& data);
  /// From a drop or the clipboard.
  void take(const QMimeData& data);
  void openSample(const QString& resource);
  void browseImages();
  void browseRecipes();
  /// Also adds a score to the recipe, if it has none.
  void browseReference();
  void useRecipe(const Recipe& recipe, const QString& path = {});

  static QStringList recent();
  /// False if the user cancelled or it failed.
  bool saveRecipe(bool askForName);
  /// Asks about unsaved changes. False if the user would rather stay.
  bool mayClose();

 Q_SIGNALS:
  void lessonChosen(const QString& path);
  void videoChosen(const QString& path);

 private:
  void openRecipe(const QString& path);
  static void remember(const QString& path);

  Session& session_;
  Banner& offers_;
  QWidget* window_;
};

}  // namespace limen::ui

#pragma once

#include <QObject>
#include <QUndoGroup>
#include <QUndoStack>
#include <functional>

#include "core/recipe/recipe.hpp"

namespace limen::ui {

/// The recipe that is being edited, with its history and its file.
class Document : public QObject {
  Q_OBJECT

 public:
  Document();

  const Recipe& recipe() const { return recipe_; }
  QUndoStack& history() { return aside_ ? lessonHistory_ : history_; }
  /// Follows whichever history is in use.
  QUndoGroup& histories() { return histories_; }
  /// Empty until it has been saved or opened.
  const QString& path() const { return path_; }
  /// These two are about the user's own recipe, even while it is set aside.
  const Recipe& ownRecipe() const { return aside_ ? aside_->first : recipe_; }
  bool modified() const { return !history_.isClean(); }

  /// One step of undo. Nothing happens if `change` changes nothing or throws.
  void edit(const QString& description, const std::function<void(Recipe&)>& change);
  void set(const std::string& stage, std::size_t parameter, Setting setting);
  /// The edits between these two make one step.
  void beginDrag();
  void endDrag();

  /// Takes another recipe, as a step that can be undone. It counts as saved.
  void replace(const Recipe& recipe, const QString& path = {});
  /// Throws FileError.
  void save(const QString& path);

  /// Sets the user's recipe aside with its history, and takes a lesson's.
  void borrow(const Recipe& recipe);
  void bringBack();

 Q_SIGNALS:
  void changed();
  void replaced();
  void refused(const QString& message);

 private:
  class Step;

  Recipe recipe_;
  QString path_;
  std::optional<std::pair<Recipe, QString>> aside_;
  QUndoStack history_;
  QUndoStack lessonHistory_;
  QUndoGroup histories_;
  int drags_ = 0;
  bool dragging_ = false;
};

}  // namespace limen::ui

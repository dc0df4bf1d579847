#pragma once

#include <QObject>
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
  QUndoStack& history() { return history_; }
  /// Empty until it has been saved or opened.
  const QString& path() const { return path_; }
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

 Q_SIGNALS:
  void changed();
  void replaced();
  void refused(const QString& message);

 private:
  class Step;

  Recipe recipe_;
  QString path_;
  QUndoStack history_;
  int drags_ = 0;
  bool dragging_ = false;
};

}  // namespace limen::ui

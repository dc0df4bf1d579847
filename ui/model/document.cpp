#include "ui/model/document.hpp"

#include "core/errors.hpp"
#include "core/files/whole_file.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/recipe_json.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

/// Holds the recipe that is not current, so undo and redo are the same swap.
class Document::Step : public QUndoCommand {
 public:
  Step(Document& document, const QString& description, Recipe other,
       std::optional<QString> otherPath = {})
      : QUndoCommand(description),
        document_(document),
        other_(std::move(other)),
        otherPath_(std::move(otherPath)),
        drag_(document.dragging_ ? document.drags_ : -1) {}

  int id() const override { return drag_; }
  bool mergeWith(const QUndoCommand* /*later*/) override { return true; }
  void undo() override { redo(); }

  void redo() override {
    std::swap(document_.recipe_, other_);
    // Or saving after an undo would write one recipe over another's file.
    if (otherPath_) std::swap(document_.path_, *otherPath_);
    Q_EMIT document_.changed();
  }

 private:
  Document& document_;
  Recipe other_;
  std::optional<QString> otherPath_;
  int drag_;
};

Document::Document() : recipe_(builtinRecipe(kDefaultRecipe)) {
  constexpr int kMostSteps = 1000;
  for (QUndoStack* stack : {&history_, &lessonHistory_}) {
    stack->setUndoLimit(kMostSteps);
    histories_.addStack(stack);
  }
  history_.setActive();
}

void Document::edit(const QString& description, const std::function<void(Recipe&)>& change) {
  Recipe edited = recipe_;
  try {
    change(edited);
  } catch (const UsageError& error) {
    Q_EMIT refused(sentence(error.what()));
    return;
  }
  if (edited != recipe_) history().push(new Step(*this, description, std::move(edited)));
}

void Document::set(const std::string& stage, std::size_t parameter, Setting setting) {
  const QString label = qText(recipe_.stage(stage).type->parameters.at(parameter).label);
  edit(tr("Change %1").arg(label),
       [&](Recipe& recipe) { recipe.stage(stage).set(parameter, setting); });
}

void Document::beginDrag() {
  dragging_ = true;
  ++drags_;
}

void Document::endDrag() { dragging_ = false; }

void Document::replace(const Recipe& recipe, const QString& path) {
  endDrag();
  history().push(new Step(*this, tr("Open Recipe"), recipe, path));
  history().setClean();
  Q_EMIT replaced();
}

void Document::borrow(const Recipe& recipe) {
  endDrag();
  if (!aside_) aside_ = {recipe_, path_};
  recipe_ = recipe;
  path_.clear();
  lessonHistory_.clear();
  lessonHistory_.setActive();
  Q_EMIT changed();
  Q_EMIT replaced();
}

void Document::bringBack() {
  if (!aside_) return;
  endDrag();
  std::tie(recipe_, path_) = aside_.value();
  aside_.reset();
  history_.setActive();
  Q_EMIT changed();
  Q_EMIT replaced();
}

void Document::save(const QString& path) {
  writeAtomically(pathOf(path), toJson(recipe_));
  path_ = path;
  history().setClean();
}

}  // namespace limen::ui

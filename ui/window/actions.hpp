#pragma once

#include <QMainWindow>
#include <QMenu>
#include <QToolBar>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Makes a window's actions and its tool bar, and keeps their states up to date.
class Actions : public QObject {
 public:
  using Condition = std::function<bool()>;

  Actions(QMainWindow& window, Session& session);

  QAction* add(QMenu& menu, const QString& name, const QString& text, const QKeySequence& keys,
               const std::function<void()>& act, const Condition& enabled = {});
  QAction* checkedWhile(QAction* action, const Condition& checked);
  /// With a `word` beside its icon, or else the icon alone.
  void addTool(QAction* action, const QString& iconName, const QString& word = {});
  void addMenuTool(QMenu& menu, const QString& iconName, const QString& word);
  void addToolSpace();
  void refresh();

  const Condition hasImage;

 private:
  QToolBar& tools_;
  std::vector<std::function<void()>> updates_;
};

}  // namespace limen::ui

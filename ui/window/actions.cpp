#include "ui/window/actions.hpp"

#include <QToolButton>

#include "ui/theme.hpp"

namespace limen::ui {

Actions::Actions(QMainWindow& window, Session& session)
    : QObject(&window),
      hasImage([&session] { return static_cast<bool>(session.album().loaded().source.image()); }),
      tools_(*window.addToolBar(tr("Tools"))) {
  tools_.setMovable(false);
  tools_.setIconSize({18, 18});
  tools_.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  tools_.toggleViewAction()->setVisible(false);
}

QAction* Actions::add(QMenu& menu, const QString& name, const QString& text,
                      const QKeySequence& keys, const std::function<void()>& act,
                      const Condition& enabled) {
  QAction* action = menu.addAction(text);
  // So that its keys work while the menus are hidden.
  tools_.window()->addAction(action);
  action->setObjectName(name);
  action->setShortcut(keys);
  action->setToolTip(keys.isEmpty() ? action->iconText()
                                    : tr("%1 (%2)").arg(action->iconText(),
                                                        keys.toString(QKeySequence::NativeText)));
  connect(action, &QAction::triggered, this, [this, act] {
    act();
    refresh();
  });
  if (enabled) updates_.emplace_back([action, enabled] { action->setEnabled(enabled()); });
  return action;
}

QAction* Actions::checkedWhile(QAction* action, const Condition& checked) {
  action->setCheckable(true);
  updates_.emplace_back([action, checked] { action->setChecked(checked()); });
  return action;
}

void Actions::addTool(QAction* action, const QString& iconName, const QString& word) {
  action->setIcon(icon(iconName));
  action->setIconVisibleInMenu(false);
  action->setIconText(word);
  action->setPriority(word.isEmpty() ? QAction::LowPriority : QAction::NormalPriority);
  tools_.addAction(action);
  if (action->menu() != nullptr)
    qobject_cast<QToolButton*>(tools_.widgetForAction(action))
        ->setPopupMode(QToolButton::InstantPopup);
}

void Actions::addMenuTool(QMenu& menu, const QString& iconName, const QString& word) {
  auto* action = new QAction(word, this);
  action->setMenu(&menu);
  addTool(action, iconName, word);
}

void Actions::addToolSpace() {
  auto* space = new QWidget;
  space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  tools_.addWidget(space);
}

void Actions::refresh() {
  for (const auto& update : updates_) update();
}

}  // namespace limen::ui

#pragma once

#include <QMainWindow>

#include "ui/window/parts.hpp"

namespace limen::ui {

/// Every action, with its shortcut, in the menus; and the commonest in a tool bar.
void addMenus(QMainWindow& window, const Parts& parts);

/// Applies the theme that was chosen last, or else the one nearest the desktop's.
void restoreTheme();

}  // namespace limen::ui

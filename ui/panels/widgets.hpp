#pragma once

#include <QComboBox>
#include <QLabel>
#include <QToolButton>

#include "core/recipe/recipe.hpp"

// Small pieces that several panels use.

namespace limen::ui {

/// Never takes its text for HTML. `role` picks its look from the style sheet.
QLabel* plainLabel(const QString& text = {}, const char* role = "");

/// The same, breaking its lines to fit whatever width it gets.
QLabel* wrappedLabel(const QString& text = {}, const char* role = "");

/// A small one with a word on it.
QToolButton* wordButton(const char* name, const QString& word, const QString& description);
QToolButton* iconButton(const QString& iconName, const QString& description);

/// One that is no wider than its room, and that the wheel does not change while scrolling past.
QComboBox* narrowComboBox(const QString& description);

/// Lists the ports and picks `current`, without disturbing a list that is already right.
void showPorts(QComboBox& box, const Recipe& recipe, const std::vector<Port>& ports,
               const Port& current);
Port portIn(const QComboBox& box, const Recipe& recipe);

/// What was typed, with the decimal point that the core expects.
std::string typedNumber(const QString& text);

}  // namespace limen::ui

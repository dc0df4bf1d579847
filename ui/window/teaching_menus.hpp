#pragma once

#include "ui/window/actions.hpp"
#include "ui/window/parts.hpp"

namespace limen::ui {

/// Test patterns, videos and cameras.
void addMovingAndMadeSources(Actions& actions, QMenu& menu, const Parts& parts);
void fillLearnMenu(Actions& actions, QMenu& menu, const Parts& parts);

}  // namespace limen::ui

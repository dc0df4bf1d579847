#pragma once

#include <QString>

#include "core/engine/engine.hpp"

namespace limen::ui {

/// One figure of every stage that can run and the histograms of its thresholds, labelled.
void writeSheet(const QString& path, Engine& engine, const Source& source,
                const QString& sourceName, const Recipe& recipe);

}  // namespace limen::ui

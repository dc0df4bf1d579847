#pragma once

#include "ui/model/results.hpp"

namespace limen::ui {

/// As a GIF. For a shot of an act the frames are those of its film, and otherwise one for each
/// shot. Throws UsageError or FileError.
void writeAnimation(const QString& path, Engine& engine, const Source& source,
                    std::vector<Shot> shots);

}  // namespace limen::ui

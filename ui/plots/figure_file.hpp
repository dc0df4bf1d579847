#pragma once

#include <QPainter>
#include <QSize>
#include <QString>
#include <functional>

namespace limen::ui {

/// Paints a figure into a PNG, PDF or SVG file, chosen by the path's ending, and writes it
/// atomically. A PNG has twice the pixels, and carries the recipe. Throws UsageError or FileError.
void writeFigure(const QString& path, QSize size, const std::function<void(QPainter&)>& paint,
                 const std::string& recipeJson);

}  // namespace limen::ui

#pragma once

#include <QPainter>

#include "core/explain/explanation.hpp"
#include "ui/theme.hpp"

namespace limen::ui {

// The drawings in the explanation of a pixel.

/// In lines of text. It is empty for a step that has none, and a width of 0 takes all there is.
QSizeF exhibitSize(const Explanation::Step& step);
void paintExhibit(QPainter& painter, const QRectF& box, const Explanation::Step& step,
                  const Theme& theme);

/// The line, and the two strokes of its head.
QList<QLineF> arrowOf(const QLineF& line);

}  // namespace limen::ui

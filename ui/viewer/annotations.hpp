#pragma once

#include <QPainter>

#include "ui/model/session.hpp"
#include "ui/viewer/camera.hpp"
#include "ui/viewer/layout.hpp"

// What is drawn over a pane's picture.

namespace limen::ui {

constexpr double kPixelDetailFrom = 12;

/// When zoomed in: lines between the pixels, arrows for a gradient, and then each one's value.
void drawPixelDetail(QPainter& painter, const Cell& cell, const Mapping& mapping,
                     const Picture& picture, Backend& backend);

/// The cursor is drawn only for panes that the pointer is not in.
void drawMarks(QPainter& painter, const Mapping& mapping, const Marks& marks,
               std::optional<Rect> tile, bool withCursor);

/// A frame on the pixel, and the way from it to a strong one.
void drawExplained(QPainter& painter, const Mapping& mapping, QPoint pixel,
                   std::span<const Point> path);
/// Their numbers, where there is room, and a frame around the chosen one.
void drawObjects(QPainter& painter, const Cell& cell, const Mapping& mapping,
                 const ObjectTable& objects, std::optional<std::size_t> chosen);

void drawScaleBar(QPainter& painter, const QRectF& visible, double zoom,
                  const PixelSize& pixelSize);

void drawWipeHandle(QPainter& painter, const QRectF& leftClip);

}  // namespace limen::ui

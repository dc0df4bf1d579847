#pragma once

#include <QPainter>

#include "ui/model/session.hpp"
#include "ui/viewer/camera.hpp"
#include "ui/viewer/layout.hpp"

// What is drawn over a pane's picture.

namespace limen::ui {

constexpr double kPixelDetailFrom = 12;

/// When zoomed in: lines between the pixels, and then each one's value on it.
void drawPixelDetail(QPainter& painter, const Cell& cell, const Mapping& mapping,
                     const Picture& picture, Backend& backend);

/// The cursor is drawn only for panes that the pointer is not in.
void drawMarks(QPainter& painter, const Mapping& mapping, const Marks& marks,
               std::optional<Rect> tile, bool withCursor);

void drawScaleBar(QPainter& painter, const QRectF& visible, double zoom,
                  const PixelSize& pixelSize);

void drawWipeHandle(QPainter& painter, const QRectF& leftClip);

}  // namespace limen::ui

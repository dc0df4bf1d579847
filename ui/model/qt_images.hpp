#pragma once

#include <QImage>

#include "kernels/image.hpp"

namespace limen::ui {

/// Shares an image of Colours on the host.
QImage qImageOf(const Image& colours);

/// Over white, gray if it has no colour, and with 16 bits if it has more than 8.
Image imageOf(const QImage& pixels);

/// As 8-bit RGB, to be saved.
Image rgbOf(const QImage& colours);

}  // namespace limen::ui

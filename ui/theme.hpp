#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QString>

namespace limen::ui {

/// Blue and orange stay apart for every common kind of colour blindness.
struct Theme {
  bool dark;
  QColor window, base, canvas, line, text, faint, accent, warm;

  static const Theme& current();
  static const Theme& light();
  /// Restyles the whole application.
  static void apply(bool dark);
};

/// Marks on images, which have their own colours whatever the theme.
constexpr QRgb kMarkColour = 0xFFFFA51F;
constexpr QRgb kBrushColour = 0xFF2F9BFF;
constexpr QRgb kExplainedColour = 0xFFFF3D8B;

/// From resources/icons, in the theme's text colour.
QIcon icon(const QString& name);

QColor withAlpha(QColor colour, int alpha);
/// A font this much larger or smaller.
QFont resized(QFont font, double factor, bool bold = false);

}  // namespace limen::ui

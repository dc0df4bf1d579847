#include "ui/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace limen::ui {
namespace {

const Theme& darkTheme() {
  static const Theme kTheme{true,     0x25272B, 0x1E2023, 0x17181A, 0x3B3E44,
                            0xE4E6EA, 0x9CA1AA, 0x5AA9FF, 0xFFB04A};
  return kTheme;
}

QByteArray resource(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Draws when asked, so icons follow the theme and are sharp at any scale.
class TintedIcon : public QIconEngine {
 public:
  explicit TintedIcon(QByteArray svg) : svg_(std::move(svg)) {}

  QIconEngine* clone() const override { return new TintedIcon(svg_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const Theme& theme = Theme::current();
    QColor colour = state == QIcon::On ? theme.accent : theme.text;
    if (mode == QIcon::Disabled) colour = theme.faint;
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1()))
        .render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

 private:
  QByteArray svg_;
};

}  // namespace

const Theme& Theme::light() {
  static const Theme kTheme{false,    0xF3F4F6, 0xFFFFFF, 0xDFE1E5, 0xD0D3D9,
                            0x1D2025, 0x626873, 0x1668D2, 0xB85C00};
  return kTheme;
}

const Theme& Theme::current() {
  return QApplication::palette().window().color().lightness() < 128 ? darkTheme() : light();
}

void Theme::apply(bool dark) {
  const Theme& theme = dark ? darkTheme() : light();
  QPalette palette(dark ? theme.window.lighter(130) : theme.window, theme.window);
  for (const QPalette::ColorRole role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, withAlpha(theme.faint, 170));
  }
  palette.setColor(QPalette::Base, theme.base);
  palette.setColor(QPalette::ToolTipBase, theme.base);
  palette.setColor(QPalette::PlaceholderText, theme.faint);
  palette.setColor(QPalette::Highlight, theme.accent);
  palette.setColor(QPalette::HighlightedText, theme.base);
  QApplication::setStyle("Fusion");
  QApplication::setPalette(palette);

  QString sheet = QString::fromUtf8(resource(":/style.qss"));
  for (const auto& [name, colour] : {std::pair("@window", theme.window),
                                     {"@base", theme.base},
                                     {"@canvas", theme.canvas},
                                     {"@line", theme.line},
                                     {"@text", theme.text},
                                     {"@faint", theme.faint},
                                     {"@accent", theme.accent},
                                     {"@warm", theme.warm},
                                     {"@hover", withAlpha(theme.text, 20)},
                                     {"@chosen", withAlpha(theme.accent, 44)},
                                     {"@alert", withAlpha(theme.warm, 44)}}) {
    sheet.replace(name, colour.name(QColor::HexArgb));
  }
  qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name) {
  return QIcon(new TintedIcon(resource(":/icons/" + name + ".svg")));
}

QColor withAlpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

QFont resized(QFont font, double factor, bool bold) {
  if (font.pixelSize() > 0) {
    font.setPixelSize(qRound(font.pixelSize() * factor));
  } else {
    font.setPointSizeF(font.pointSizeF() * factor);
  }
  font.setBold(bold);
  return font;
}

}  // namespace limen::ui

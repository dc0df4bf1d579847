#include "ui/viewer/annotations.hpp"

#include "ui/model/text.hpp"
#include "ui/plots/axes.hpp"
#include "ui/plots/exhibits.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

const QColor kShade(0, 0, 0, 150);

/// Over a dark outline, so that it shows on any image.
template <class Draw>
void outlined(QPainter& painter, Draw draw) {
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(kShade, 3.5));
  draw();
  painter.setPen(QPen(QColor(kMarkColour), 1.5));
  draw();
}

/// Toward the brighter side, and for a gradient the longer the stronger. False if it has none.
bool drawArrows(QPainter& painter, const Mapping& pixels, const QRect& visible,
                const Picture& picture, Backend& backend) {
  const Value& value = picture.value();
  const auto* gradient = std::get_if<Gradient>(&value.detail);
  if (gradient == nullptr && value.kind != Kind::Direction) return false;
  const SampleGrid grid{{visible.width(), visible.height()},
                        {1.0 * visible.x(), 1.0 * visible.y()}};
  const std::vector<double> first =
      backend.sample({gradient != nullptr ? gradient->gx : value.image}, grid);
  const std::vector<double> gy = gradient != nullptr ? backend.sample({gradient->gy}, grid) : first;
  QList<QLineF> lines;
  for (int i = 0; i < visible.width() * visible.height(); ++i) {
    QLineF way = gradient != nullptr ? QLineF({}, QPointF(first[i], gy[i]) / picture.range().high)
                                     : QLineF::fromPolar(1, -first[i]);
    if (!(way.length() > 0.01) || std::isinf(way.length())) continue;
    way.setLength(0.42 * pixels.zoom * std::sqrt(std::min(way.length(), 1.0)));
    const QPointF centre = pixels.toWidget(
        visible.topLeft() + QPointF(QPoint(i % visible.width(), i / visible.width())) +
        QPointF(0.5, 0.5));
    lines << arrowOf({centre - way.p2(), centre + way.p2()});
  }
  painter.setRenderHint(QPainter::Antialiasing);
  outlined(painter, [&] { painter.drawLines(lines); });
  painter.setRenderHint(QPainter::Antialiasing, false);
  return true;
}

}  // namespace

void drawPixelDetail(QPainter& painter, const Cell& cell, const Mapping& mapping,
                     const Picture& picture, Backend& backend) {
  const Value& value = picture.value();
  const int channels = value.image.channels;
  const Mapping pixels{mapping.toWidget(QPointF(value.origin.x, value.origin.y)),
                       mapping.zoom * value.cell};
  const QRect visible =
      QRectF(pixels.toSource(cell.clip.topLeft()), pixels.toSource(cell.clip.bottomRight()))
          .toAlignedRect() &
      QRect(0, 0, value.image.width, value.image.height);
  if (pixels.zoom < kPixelDetailFrom || visible.isEmpty()) return;

  const QRectF area =
      pixels.toWidget(Rect{visible.x(), visible.y(), visible.width(), visible.height()}) &
      mapping.toWidget(picture.frame());
  painter.setPen(QPen(QColor(128, 128, 128, 90), 0));
  for (int x = 1; x < visible.width(); ++x)
    painter.drawLine(QLineF(area.topLeft(), area.bottomLeft()).translated(x * pixels.zoom, 0));
  for (int y = 1; y < visible.height(); ++y)
    painter.drawLine(QLineF(area.topLeft(), area.topRight()).translated(0, y * pixels.zoom));

  const double valuesFrom = value.image.type == PixelType::U8 && channels == 1 ? 26 : 40;
  const bool arrows = pixels.zoom >= 16 && drawArrows(painter, pixels, visible, picture, backend);
  if (pixels.zoom < valuesFrom || value.kind == Kind::Fates) return;
  const auto alignment =
      static_cast<int>(Qt::AlignHCenter | (arrows ? Qt::AlignBottom : Qt::AlignVCenter));
  const std::vector<double> values =
      backend.sample({value.image, value.squared()},
                     {{visible.width(), visible.height()}, {1.0 * visible.x(), 1.0 * visible.y()}});
  QFont font = painter.font();
  font.setPixelSize(std::clamp(static_cast<int>(pixels.zoom / 4.4), 9, 13));
  painter.setFont(font);
  for (std::size_t first = 0; first < values.size(); first += channels) {
    QStringList lines;
    for (int channel = 0; channel < channels; ++channel)
      lines << numberText(values[first + channel], 3);
    const int index = static_cast<int>(first) / channels;
    const QRectF box = pixels.toWidget(
        Rect{visible.x() + index % visible.width(), visible.y() + index / visible.width(), 1, 1});
    const QString text = lines.join('\n');
    painter.fillRect(painter.boundingRect(box, alignment, text).adjusted(-2, 0, 2, 0),
                     QColor(0, 0, 0, 110));
    painter.setPen(Qt::white);
    painter.drawText(box, alignment, text);
  }
}

void drawMarks(QPainter& painter, const Mapping& mapping, const Marks& marks,
               std::optional<Rect> tile, bool withCursor) {
  painter.setRenderHint(QPainter::Antialiasing);
  outlined(painter, [&] {
    if (marks.region) painter.drawRect(mapping.toWidget(*marks.region));
    if (tile) painter.drawRect(mapping.toWidget(*tile));
    if (marks.line) {
      painter.drawLine(mapping.toWidget(marks.line->p1()), mapping.toWidget(marks.line->p2()));
      painter.drawEllipse(mapping.toWidget(marks.line->p1()), 3, 3);
    }
    if (!marks.cursor || !withCursor) return;
    const QPointF centre =
        mapping.toWidget(Rect{marks.cursor->x(), marks.cursor->y(), 1, 1}).center();
    const double gap = std::max(mapping.zoom / 2, 3.0);
    for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
      painter.drawLine(centre + way * gap, centre + way * (gap + 7));
  });
  painter.setRenderHint(QPainter::Antialiasing, false);
}

void drawExplained(QPainter& painter, const Mapping& mapping, QPoint pixel,
                   std::span<const Point> path) {
  const auto boxOf = [&](Point place) { return mapping.toWidget(Rect{place.x, place.y, 1, 1}); };
  QPolygonF line;
  for (const Point place : path) line << boxOf(place).center();
  const double margin = std::max(6 - mapping.zoom / 2, 0.0);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(kShade, 5), QPen(QColor(kExplainedColour), 2.5)}) {
    painter.setPen(pen);
    painter.drawRect(boxOf({pixel.x(), pixel.y()}).adjusted(-margin, -margin, margin, margin));
    painter.drawPolyline(line);
    if (!line.isEmpty()) painter.drawEllipse(line.back(), 4, 4);
  }
  painter.restore();
}

void drawObjects(QPainter& painter, const Cell& cell, const Mapping& mapping,
                 const ObjectTable& objects, std::optional<std::size_t> chosen) {
  painter.save();
  painter.setFont(resized(painter.font(), 0.85));
  const QFontMetricsF metrics(painter.font());
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Measures& object = objects.inPixels[i];
    const QPointF centre =
        mapping.toWidget(QPointF(object.centroidX + 0.5, object.centroidY + 0.5));
    // A number would hide a smaller object.
    if (std::sqrt(object.area) * mapping.zoom < 1.2 * metrics.height() ||
        !cell.clip.contains(centre))
      continue;
    const QString number = QString::number(i + 1);
    QRectF plate(0, 0, metrics.horizontalAdvance(number) + 4, metrics.height());
    plate.moveCenter(centre);
    painter.fillRect(plate, kShade);
    painter.setPen(Qt::white);
    painter.drawText(plate, Qt::AlignCenter, number);
  }
  if (chosen && *chosen < objects.size()) {
    const Measures& object = objects.inPixels[*chosen];
    const QRectF box(mapping.toWidget(QPointF(object.left, object.top)),
                     QSizeF(object.width, object.height) * mapping.zoom);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(kShade, 5), QPen(QColor(kBrushColour), 2.5)}) {
      painter.setPen(pen);
      painter.drawRoundedRect(box.adjusted(-5, -5, 5, 5), 5, 5);
    }
  }
  painter.restore();
}

void drawScaleBar(QPainter& painter, const QRectF& visible, double zoom,
                  const PixelSize& pixelSize) {
  double length = roundStep(60 * pixelSize.x / zoom);
  const double width = length / pixelSize.x * zoom;
  QString unit = qText(pixelSize.unit);
  if (unit == "um") {
    const int thousands = std::clamp(static_cast<int>(std::floor(std::log10(length) / 3)), -1, 2);
    length /= std::pow(1000, thousands);
    unit = QStringList{"nm", "µm", "mm", "m"}[thousands + 1];
  }
  const QRectF plate(visible.left() + 8, visible.bottom() - 18 - painter.fontMetrics().height(),
                     width + 16, painter.fontMetrics().height() + 10);
  if (!visible.contains(plate)) return;
  painter.fillRect(plate, kShade);
  painter.fillRect(QRectF(plate.left() + 8, plate.bottom() - 7, width, 3), Qt::white);
  painter.setPen(Qt::white);
  painter.drawText(plate.adjusted(0, 1, 0, 0), Qt::AlignHCenter | Qt::AlignTop,
                   numberText(length) + ' ' + unit);
}

void drawWipeHandle(QPainter& painter, const QRectF& leftClip) {
  painter.setRenderHint(QPainter::Antialiasing);
  outlined(painter, [&] { painter.drawLine(leftClip.topRight(), leftClip.bottomRight()); });
  painter.setPen(QPen(kShade, 1));
  painter.setBrush(QColor(kMarkColour));
  painter.drawRoundedRect(QRectF(leftClip.right() - 4, leftClip.center().y() - 16, 8, 32), 4, 4);
}

}  // namespace limen::ui

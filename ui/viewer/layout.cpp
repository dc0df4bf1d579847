#include "ui/viewer/layout.hpp"

namespace limen::ui {

int bestColumns(int count, Size extent, QSizeF room, double titleHeight) {
  int best = count;
  double bestScore = 0;
  for (int columns = count; columns >= 1; --columns) {
    const double zoom =
        std::min(room.width() / columns / extent.width,
                 (room.height() / ceilDiv(count, columns) - titleHeight) / extent.height);
    // A full grid looks calmer, and side by side is what people expect of two.
    const double score =
        zoom * (count % columns == 0 ? 1.15 : 1) * (count == 2 && columns == 2 ? 1.6 : 1);
    if (score <= bestScore) continue;
    best = columns;
    bestScore = score;
  }
  return best;
}

std::vector<Cell> layOut(const Showing& showing, Size extent, const QRectF& room,
                         double titleHeight, double wipe, bool second) {
  constexpr double kGap = 4;
  const auto cellIn = [&](int item, const QRectF& box) {
    const QRectF inner = QRectF(box.toRect()).adjusted(kGap, 0, -kGap, -kGap);
    const QRectF viewport = inner.adjusted(0, titleHeight, 0, 0);
    return Cell{item, {inner.topLeft(), QSizeF(inner.width(), titleHeight)}, viewport, viewport};
  };
  const int count = static_cast<int>(showing.items.size());
  if (count == 0) return {};
  if (showing.mode == Mode::Flicker) return {cellIn(second ? 1 : 0, room)};
  if (showing.mode == Mode::Difference || showing.mode == Mode::Overlay)
    return {cellIn(showing.items[1].picture ? 0 : 1, room)};
  if (showing.mode == Mode::Wipe) {
    Cell left = cellIn(0, room);
    Cell right = cellIn(1, room);
    left.clip.setRight(std::round(left.clip.left() + wipe * left.clip.width()));
    right.clip.setLeft(left.clip.right());
    left.title.setRight(room.center().x());
    right.title.setLeft(room.center().x());
    return {left, right};
  }
  const int columns = bestColumns(count, extent, room.size(), titleHeight);
  const QSizeF each(room.width() / columns, room.height() / ceilDiv(count, columns));
  std::vector<Cell> cells;
  for (int item = 0; item < count; ++item) {
    const int row = item / columns;
    cells.push_back(cellIn(
        item,
        {room.topLeft() + QPointF(item % columns * each.width(), row * each.height()), each}));
  }
  return cells;
}

}  // namespace limen::ui

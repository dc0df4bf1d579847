#pragma once

#include <QRectF>
#include <vector>

#include "ui/model/results.hpp"

namespace limen::ui {

/// Where one of a Showing's items goes.
struct Cell {
  int item;
  QRectF title;
  /// What the camera centres on, and the part of that which shows this item.
  QRectF viewport;
  QRectF clip;
};

/// The number of columns at which pictures of this shape come out largest.
int bestColumns(int count, Size extent, QSizeF room, double titleHeight);

/// `wipe` is the divider's place from 0 to 1. `second` is the phase of a flicker.
std::vector<Cell> layOut(const Showing& showing, Size extent, const QRectF& room,
                         double titleHeight, double wipe, bool second);

}  // namespace limen::ui

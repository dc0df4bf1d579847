#pragma once

#include "kernels/cpu/context.hpp"
#include "kernels/rules/tiles.hpp"

namespace limen::cpu {

void measureTiles(Context context, const ImageView& gray, TileGrid grid, MeasuredTiles out);
void lendGuides(Context context, const TileField& field, TileLines lines);

}  // namespace limen::cpu

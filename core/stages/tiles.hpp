#pragma once

#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Tiles {
  int size = 32;
  double contrast = 8;
  Foreground foreground = Foreground::Bright;

  static void declare(Declaration<Tiles>& stage) {
    stage.is(
        {.name = "tiles",
         .title = "Per-tile Otsu",
         .help = "Finds Otsu's level in each tile and blends the levels smoothly, which follows "
                 "uneven light.",
         .inputs = {{"image", anyGray()}},
         .outputs = {{"mask", Kind::Mask, "255 on the foreground."},
                     {"levels", Kind::Levels, "each tile's own Otsu level, one pixel a tile."}}});
    stage.parameter(
        &Tiles::size,
        {.key = "size",
         .label = "Tile size",
         .help = "A tile should be large enough to hold both foreground and background.",
         .unit = "px",
         .minimum = 2,
         .maximum = kMaxTileSize});
    stage.parameter(
        &Tiles::contrast,
        {.key = "contrast",
         .label = "Least contrast",
         .help = "A tile whose classes are closer than this share of the image's range counts "
                 "as blank, and borrows its level from the nearest tile that is not.",
         .unit = "%",
         .maximum = 100});
    stage.parameter(&Tiles::foreground, foregroundParameter());
  }

  TileThreshold apply(Backend& backend, const Image& gray) const {
    return backend.levels().tileOtsu(gray, size, static_cast<float>(contrast / 100), foreground);
  }

  void run(StageRun& run) const {
    const TileThreshold tiles = apply(run.backend, run.image());
    run.result.outputs[0].image = tiles.mask;
    run.result.outputs[1].image = tiles.levels;
    run.result.outputs[1].cell = size;
    run.afterwards = [hasContrast = tiles.hasContrast](StageResult& result) {
      if (!*hasContrast)
        result.notices.push_back(
            {"No tile has enough contrast for a threshold, so the mask is empty."});
    };
  }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Clahe {
  double limit = 2;
  int tiles = 8;

  static void declare(Declaration<Clahe>& stage) {
    stage.is({.name = "clahe",
              .title = "Local contrast",
              .help = "Equalises the histogram of each tile and blends the tiles (CLAHE), which "
                      "brings out faint detail in dark and bright parts alike.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"image", Kind::Gray,
                           "uint8 from uint8, and otherwise uint16 from 4,096 levels over the "
                           "image's range."}}});
    stage.parameter(
        &Clahe::limit,
        {.key = "limit",
         .label = "Limit",
         .help =
             "About how many times steeper the contrast may become. A low limit keeps noise down.",
         .minimum = 1,
         .maximum = 40});
    stage.parameter(&Clahe::tiles, {.key = "tiles",
                                    .label = "Tiles",
                                    .help = "How many there are across the image, and down it.",
                                    .minimum = 1,
                                    .maximum = 64});
  }

  void run(StageRun& run) const {
    Filters& filters = run.backend.filters();
    Image image = run.image();
    if (image.type != PixelType::U8) image = filters.quantise(image, kEqualisedLevels, {}).image;
    run.deliver(filters.equalise(image, tiles, limit));
  }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Spikes {
  double sharpness = 8;

  static void declare(Declaration<Spikes>& stage) {
    stage.is({.name = "spikes",
              .title = "Remove hot pixels",
              .help = "Mends single pixels that stand out more sharply than a lens can draw: a "
                      "camera's hot and dead ones. Unlike a median, it leaves small spots whole.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"image", Kind::Gray, "the mended image.", true}}});
    stage.parameter(&Spikes::sharpness,
                    {.key = "sharpness",
                     .label = "Sharpness",
                     .help = "How far beyond its neighbours a pixel must be, in multiples of their "
                             "range. A spot with a sigma of half a pixel reaches 7.4.",
                     .maximum = 100});
  }

  void run(StageRun& run) const {
    run.deliver(run.backend.filters().removeSpikes(run.image(), static_cast<float>(sharpness)));
  }
};

}  // namespace limen::stages

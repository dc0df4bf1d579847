#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Distance {
  static void declare(Declaration<Distance>& stage) {
    stage.is({.name = "distance",
              .title = "Distance",
              .help = "Measures how far each pixel of the foreground is from the nearest one of "
                      "the background. A threshold on it erodes by a disc.",
              .inputs = {{"mask", anyMask()}},
              .outputs = {{"image", Kind::Gray,
                           "the exact distance in pixels, as float32, up to 32,000."}}});
  }

  static void run(StageRun& run) { run.deliver(run.backend.shapes().distance(run.mask())); }
};

}  // namespace limen::stages

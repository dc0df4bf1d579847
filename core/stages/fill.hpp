#pragma once

#include "core/objects/selection.hpp"
#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Fill {
  double greatestArea = 0;

  static void declare(Declaration<Fill>& stage) {
    stage.is({.name = "fill",
              .title = "Fill holes",
              .help = "Adds to the foreground all background that it encloses.",
              .inputs = {{"mask", anyMask()}},
              .outputs = {{"mask", Kind::Mask, "255 on the objects and their holes."}}});
    stage.parameter(&Fill::greatestArea, {.key = "max_area",
                                          .label = "Greatest area",
                                          .help = "Larger holes stay open. 0 fills them all.",
                                          .unit = "px",
                                          .maximum = kUnbounded,
                                          .scale = Scale::Areas});
  }

  void run(StageRun& run) const {
    run.deliver(withHolesFilled(run.backend, run.mask(),
                                greatestArea > 0 ? greatestArea : 1.0 * kMaxPixels));
  }
};

}  // namespace limen::stages

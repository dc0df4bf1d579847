#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct SplitTouching {
  double neck = 5;

  static void declare(Declaration<SplitTouching>& stage) {
    stage.is({.name = "split",
              .title = "Split touching",
              .help = "Cuts objects apart at their necks, along the watershed lines of the "
                      "distance to the background.",
              .inputs = {{"mask", anyMask()}},
              .outputs = {{"mask", Kind::Mask, "the mask, less a thin line at each cut."}}});
    stage.parameter(&SplitTouching::neck, {.key = "neck",
                                           .label = "Neck",
                                           .help = "How much narrower than the smaller part a neck "
                                                   "must be. Raise it if single objects are cut.",
                                           .unit = "%",
                                           .maximum = 100});
  }

  void run(StageRun& run) const {
    run.deliver(run.backend.shapes().split(run.mask(), static_cast<float>(neck / 100)));
  }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Objects {
  Connectivity connectivity = Connectivity::Eight;

  static void declare(Declaration<Objects>& stage) {
    stage.is(
        {.name = "objects",
         .title = "Objects",
         .help = "Numbers each connected piece of the foreground, and measures its area, box and "
                 "centroid. In a gray image, the foreground is whatever is above 0.",
         .inputs = {{"mask", {Kind::Mask, Kind::Gray}}},
         .outputs =
             {{"labels", Kind::Labels,
               "0 on the background; objects count from 1 in the order of their first pixels."}},
         .figures = {{"count", "the number of objects."}}});
    stage.parameter(&Objects::connectivity,
                    {.key = "connectivity",
                     .label = "Connectivity",
                     .help = "8 joins pixels that touch at a corner; 4 needs a shared side.",
                     .choices = {"8", "4"}});
  }

  void run(StageRun& run) const {
    Image mask = run.image();
    if (mask.type != PixelType::U8) mask = run.backend.mask(mask, 0, Foreground::Bright);
    const limen::Objects objects = run.backend.label(mask, connectivity);
    run.result.outputs[0].image = objects.labels;
    run.result.outputs[0].detail = objects;
    run.result.figures = {{"count", static_cast<double>(objects.count)}};
  }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Noise {
  double deviation = 10;
  int seed = 1;

  static void declare(Declaration<Noise>& stage) {
    stage.is(
        {.name = "noise",
         .title = "Noise",
         .help = "Adds nearly normal noise, to see how well the later stages bear it.",
         .inputs = {{"image", anyGray()}},
         .outputs = {{"image", Kind::Gray, "the noisy image, within the range of its type."}}});
    stage.parameter(&Noise::deviation, {.key = "deviation",
                                        .label = "Deviation",
                                        .help = "The noise's standard deviation.",
                                        .maximum = kUnbounded,
                                        .scale = Scale::PixelSteps});
    stage.parameter(&Noise::seed, {.key = "seed",
                                   .label = "Seed",
                                   .help = "The same seed gives the same noise.",
                                   .maximum = 9999});
  }

  void run(StageRun& run) const {
    run.deliver(run.backend.filters().addNoise(run.image(), static_cast<float>(deviation), seed));
  }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Blur {
  double sigma = 1.4;
  int size = 0;

  static void declare(Declaration<Blur>& stage) {
    stage.is({.name = "blur",
              .title = "Blur",
              .help =
                  "Replaces each pixel with a Gaussian-weighted mean of its surroundings, so that "
                  "noise and fine texture do not become edges.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"image", Kind::Gray, "the smoothed image."}}});
    stage.parameter(&Blur::sigma, {.key = "sigma",
                                   .label = "Sigma",
                                   .help = "The width of the Gaussian. Detail smaller than this "
                                           "fades; 0 leaves the image as it is.",
                                   .unit = "px",
                                   .maximum = kMaxSigma});
    stage.parameter(&Blur::size, {.key = "size",
                                  .label = "Window",
                                  .help = "The width of the window, which cuts the Gaussian off. 0 "
                                          "makes it as wide as sigma needs.",
                                  .unit = "px",
                                  .maximum = 2 * kMaxBlurRadius + 1,
                                  .odd = true});
  }

  Taps taps(PixelType type) const { return Taps::gaussian(sigma, size, type); }

  void run(StageRun& run) const {
    const Image image = run.image();
    run.result.outputs[0].image = run.backend.blur(image, taps(image.type));
  }
};

}  // namespace limen::stages

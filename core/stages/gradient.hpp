#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Gradient {
  enum class Aperture : std::uint8_t { Three, Five, Seven };

  Aperture aperture = Aperture::Three;
  Norm norm = Norm::L2;

  static void declare(Declaration<Gradient>& stage) {
    stage.is({.name = "gradient",
              .title = "Gradient",
              .help = "Measures how fast brightness changes at each pixel, and in which direction, "
                      "with the Sobel operator.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"magnitude", Kind::Gradient, "the strength of the change."},
                          {"direction", Kind::Direction,
                           "degrees toward the brighter side: 0 is right, 90 is down."},
                          {"gx", Kind::Signed, "right minus left."},
                          {"gy", Kind::Signed, "below minus above."}}});
    stage.parameter(
        &Gradient::aperture,
        {.key = "aperture",
         .label = "Aperture",
         .help =
             "The width of the operator. A wider one gives much larger numbers; as in OpenCV, 7 "
             "divides the gradient and the edge thresholds by 16.",
         .choices = {"3", "5", "7"}});
    stage.parameter(&Gradient::norm, {.key = "norm",
                                      .label = "Norm",
                                      .help = "l2 is the gradient's true length. l1 adds the sizes "
                                              "of gx and gy, which favours diagonals.",
                                      .choices = {"l2", "l1"}});
  }

  Sobel sobel() const { return {3 + 2 * static_cast<int>(aperture), norm}; }

  void run(StageRun& run) const {
    const limen::Gradient gradient = run.backend.gradient(run.image(), sobel());
    std::vector<Value>& outputs = run.result.outputs;
    outputs[0].image = gradient.magnitudes.values;
    outputs[0].detail = gradient;
    if (run.wants(1)) outputs[1].image = run.backend.filters().direction(gradient.gx, gradient.gy);
    outputs[2].image = gradient.gx;
    outputs[3].image = gradient.gy;
  }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Gray {
  GrayWeights weights = GrayWeights::Bt601;

  static void declare(Declaration<Gray>& stage) {
    stage.is(
        {.name = "gray",
         .title = "Gray",
         .help = "Turns colour into one brightness for each pixel. A gray image passes unchanged.",
         .inputs = {{"image", {Kind::Source}}},
         .outputs = {{"image", Kind::Gray, "brightness, in the source's pixel type."}}});
    stage.parameter(
        &Gray::weights,
        {.key = "weights",
         .label = "Weights",
         .help = "How much red, green and blue count. bt601 is what OpenCV uses, bt709 suits "
                 "sRGB and HD video, and one channel often isolates a stain.",
         .choices = {"bt601", "bt709", "mean", "red", "green", "blue"}});
  }

  GrayRule ruleFor(const Value& source) const {
    return source.blueFirst ? GrayRule::of(weights).reversed() : GrayRule::of(weights);
  }

  void run(StageRun& run) const {
    run.result.outputs[0].image = run.backend.gray(run.image(), ruleFor(*run.inputs[0]));
  }
};

}  // namespace limen::stages

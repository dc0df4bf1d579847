#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Thin {
  static void declare(Declaration<Thin>& stage) {
    stage.is({.name = "thin",
              .title = "Thin",
              .help =
                  "Keeps a pixel only if its gradient beats both neighbours across the edge, which "
                  "leaves ridges one pixel wide. Also called non-maximum suppression.",
              .inputs = {{"gradient", {Kind::Gradient}}},
              .outputs = {{"ridges", Kind::Ridges, "the magnitude on ridges, and 0 elsewhere."}}});
  }

  static void deliver(const Magnitudes& ridges, StageRun& run) {
    run.result.outputs[0].image = ridges.values;
    run.result.outputs[0].detail = ridges;
  }

  static void run(StageRun& run) { deliver(run.backend.thin(run.detail<limen::Gradient>()), run); }
};

}  // namespace limen::stages

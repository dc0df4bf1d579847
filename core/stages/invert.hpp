#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Invert {
  static void declare(Declaration<Invert>& stage) {
    stage.is(
        {.name = "invert",
         .title = "Invert",
         .help = "Swaps dark and bright, or a mask's foreground and background: the logical not.",
         .inputs = {{"image", anyGray()}},
         .outputs = {{"image", Kind::Gray,
                      "255 or 65,535 less the value; for a float, its negative.", true}}});
  }

  static void run(StageRun& run) { run.deliver(run.backend.filters().invert(run.image())); }
};

}  // namespace limen::stages

#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct PageOfInk {
  static void declare(Declaration<PageOfInk>& stage) {
    stage.is({.name = "page",
              .title = "Page",
              .help = "Draws a mask as black ink on white paper.",
              .inputs = {{"mask", anyMask()}},
              .outputs = {
                  {"page", Kind::Page, "0 on the ink. It saves as 1-bit PNG or Group 4 TIFF."}}});
  }

  static void run(StageRun& run) { run.deliver(run.backend.mask(run.mask(), 0, Foreground::Dark)); }
};

}  // namespace limen::stages

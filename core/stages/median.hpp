#pragma once

#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Median {
  int size = 3;

  static void declare(Declaration<Median>& stage) {
    stage.is({.name = "median",
              .title = "Median",
              .help = "Replaces each pixel with the middle value of its window, which removes "
                      "specks and hot pixels and keeps edges sharp.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"image", Kind::Gray, "the cleaned image.", true}}});
    stage.parameter(&Median::size, windowParameter("Details less than half this wide vanish.", 1,
                                                   kMaxMedianRadius));
  }

  void run(StageRun& run) const {
    run.deliver(run.backend.filters().median(run.image(), size / 2));
  }
};

}  // namespace limen::stages

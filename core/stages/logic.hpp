#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Combine {
  Logic operation = Logic::And;

  static void declare(Declaration<Combine>& stage) {
    stage.is({.name = "logic",
              .title = "And, or",
              .help = "Combines two masks pixel by pixel.",
              .inputs = {{"first", anyMask()}, {"second", anyMask()}},
              .outputs = {{"mask", Kind::Mask, "255 where the operation holds."}}});
    stage.parameter(&Combine::operation,
                    {.key = "operation",
                     .label = "Operation",
                     .help = "and-not takes the second mask away from the first.",
                     .choices = {"and", "or", "xor", "and-not"}});
  }

  void run(StageRun& run) const {
    run.deliver(run.backend.filters().combine(run.mask(0), run.mask(1), operation));
  }
};

}  // namespace limen::stages

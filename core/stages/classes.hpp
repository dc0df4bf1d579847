#pragma once

#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Classes {
  int count = 3;

  static void declare(Declaration<Classes>& stage) {
    stage.is(
        {.name = "classes",
         .title = "Multi-level Otsu",
         .help = "Splits the pixels into several classes, at the levels that make the variance "
                 "between the classes greatest.",
         .inputs = {{"image", anyGray()}},
         .outputs = {{"image", Kind::Gray, "each pixel's class, spread evenly from 0 to 255."}},
         .figures = {{"level1", "the greatest value in the darkest class."},
                     {"level2", "that of the next class."},
                     {"level3", "with four classes or five."},
                     {"level4", "with five classes."}}});
    stage.parameter(&Classes::count,
                    {.key = "count",
                     .label = "Classes",
                     .help = "How many there are, if the image has that many values.",
                     .minimum = 3,
                     .maximum = kMaxClasses});
  }

  void run(StageRun& run) const {
    const Classified found = run.backend.levels().classify(run.image(), count);
    run.deliver(found.image);
    run.afterwards = [levels = found.levels, cuts = count - 1](StageResult& result) {
      result.figures.reserve(cuts);
      for (int i = 0; i < cuts; ++i)
        result.figures.push_back({typeOf<Classes>()->figures[i].key, levels->at(i)});
    };
  }
};

}  // namespace limen::stages

#pragma once

#include "core/objects/selection.hpp"
#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Small {
  Setting leastArea;
  Connectivity connectivity = Connectivity::Eight;

  static void declare(Declaration<Small>& stage) {
    stage.is({.name = "small",
              .title = "Remove small",
              .help = "Drops specks from a mask.",
              .inputs = {{"mask", anyMask()}},
              .outputs = {{"mask", Kind::Mask, "255 on the objects that are left."}},
              .figures = {{"min_area", "the least area in use."}}});
    stage.parameter(&Small::leastArea, leastAreaParameter());
    stage.parameter(&Small::connectivity, connectivityParameter());
  }

  void run(StageRun& run) const {
    const limen::Objects objects = run.backend.label(run.mask(), connectivity);
    const std::vector<ObjectStats> stats = run.backend.download(objects);
    const double least = leastArea ? *leastArea : automaticLeastArea(stats);
    run.deliver(maskOf(run.backend, objects, stats,
                       [least](const ObjectStats& object, std::size_t /*index*/) {
                         return static_cast<double>(object.area) >= least;
                       }));
    run.result.figures = {{"min_area", least}};
  }
};

}  // namespace limen::stages

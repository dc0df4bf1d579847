#pragma once

#include "core/objects/selection.hpp"
#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Border {
  Connectivity connectivity = Connectivity::Eight;

  static void declare(Declaration<Border>& stage) {
    stage.is({.name = "border",
              .title = "Clear border",
              .help = "Drops the objects that touch the edge of the image, since only a part of "
                      "them can be measured.",
              .inputs = {{"mask", anyMask()}},
              .outputs = {{"mask", Kind::Mask, "255 on the objects that are left."}}});
    stage.parameter(&Border::connectivity, connectivityParameter());
  }

  void run(StageRun& run) const {
    const limen::Objects objects = run.backend.label(run.mask(), connectivity);
    run.deliver(maskOf(run.backend, objects, run.backend.download(objects),
                       [&](const ObjectStats& object, std::size_t /*index*/) {
                         return sidesTouched(object, objects.labels.size()) == 0;
                       }));
  }
};

}  // namespace limen::stages

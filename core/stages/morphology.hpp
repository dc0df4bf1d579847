#pragma once

#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Morphology {
  enum class Operation : std::uint8_t { Erode, Dilate, Open, Close };

  Operation operation = Operation::Open;
  int size = 3;

  static void declare(Declaration<Morphology>& stage) {
    stage.is({.name = "morphology",
              .title = "Erode, dilate, open, close",
              .help = "Shrinks or grows the foreground with a square window. On a gray image, it "
                      "takes the window's least or greatest value.",
              .inputs = {{"image",
                          {Kind::Mask, Kind::Gray, Kind::Gradient, Kind::Ridges, Kind::Signed}}},
              .outputs = {{"image", Kind::Gray, "the changed mask or image.", true}}});
    stage.parameter(&Morphology::operation,
                    {.key = "operation",
                     .label = "Operation",
                     .help = "open erodes and then dilates, which removes what is thin. close does "
                             "the reverse, which bridges gaps.",
                     .choices = {"erode", "dilate", "open", "close"}});
    stage.parameter(&Morphology::size,
                    windowParameter("3 moves an outline by one pixel, 5 by two, and so on."));
  }

  void run(StageRun& run) const {
    const bool erodesFirst = operation == Operation::Erode || operation == Operation::Open;
    Filters& filters = run.backend.filters();
    const Image once =
        filters.extreme(run.image(), size / 2, erodesFirst ? Extreme::Least : Extreme::Greatest);
    run.deliver(
        operation < Operation::Open
            ? once
            : filters.extreme(once, size / 2, erodesFirst ? Extreme::Greatest : Extreme::Least));
  }
};

}  // namespace limen::stages

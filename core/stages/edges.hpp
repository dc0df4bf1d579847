#pragma once

#include <format>

#include "core/stage/declaration.hpp"
#include "core/text.hpp"

namespace limen::stages {

struct Edges {
  Setting low;
  Setting high;

  static void declare(Declaration<Edges>& stage) {
    stage.is(
        {.name = "edges",
         .title = "Edges",
         .help = "Hysteresis: keeps ridges above the high threshold, and those above the low one "
                 "that are joined to them.",
         .inputs = {{"ridges", {Kind::Ridges}}},
         .outputs = {{"mask", Kind::Mask, "255 on edges."}},
         .figures = {{"low", "the low threshold in use."},
                     {"high", "the high threshold in use. Typing both in gives the same edges."},
                     {"count", "the number of edge pixels."}}});
    stage.parameter(
        &Edges::low,
        {.key = "low",
         .label = "Low",
         .help = "An edge continues while its gradient is above this. auto is half of high.",
         .maximum = kUnbounded,
         .scale = Scale::GradientValues});
    stage.parameter(
        &Edges::high,
        {.key = "high",
         .label = "High",
         .help = "An edge needs one pixel with a gradient above this. auto is Otsu's level for "
                 "the ridges, or low if that is higher.",
         .maximum = kUnbounded,
         .scale = Scale::GradientValues});
  }

  std::string conflict(std::string_view id) const {
    if (!low || !high || *low <= *high) return {};
    return std::format("{0}.low ({1}) is above {0}.high ({2}): lower the first or raise the second",
                       id, exactNumber(*low), exactNumber(*high));
  }

  void runOn(Ridges ridges, StageRun& run) const {
    const limen::Edges edges = run.backend.edges(
        std::move(ridges),
        {low.value_or(Thresholds::kAutomatic), high.value_or(Thresholds::kAutomatic)});
    run.result.outputs[0].image = edges.mask;
    run.afterwards = [report = edges.report](StageResult& result) {
      result.figures = {{"low", report->thresholds.low},
                        {"high", report->thresholds.high},
                        {"count", static_cast<double>(report->count)}};
    };
  }

  void run(StageRun& run) const { runOn(run.detail<Magnitudes>(), run); }
};

}  // namespace limen::stages

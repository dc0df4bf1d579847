#pragma once

#include <format>

#include "core/objects/measures.hpp"
#include "core/objects/selection.hpp"
#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Objects {
  Setting leastArea = 0;
  Connectivity connectivity = Connectivity::Eight;
  /// 0 for none, and then the measurements.
  int filter = 0;
  Setting minimum;
  Setting maximum;

  static void declare(Declaration<Objects>& stage) {
    stage.is(
        {.name = "objects",
         .title = "Objects",
         .help = "Numbers each connected piece of the foreground, and measures its size, shape and "
                 "intensity. To filter by several measurements, chain several of these with the "
                 "same connectivity.",
         .inputs = {{"mask", anyMask()}, {"image", measurable(), true}},
         .outputs =
             {{"labels", Kind::Labels,
               "0 on the background; objects count from 1 in the order of their first pixels."}},
         .figures = {{"count", "the number of objects."},
                     {"min_area", "the least area that auto chose."}}});
    stage.parameter(&Objects::leastArea, leastAreaParameter());
    stage.parameter(&Objects::connectivity, connectivityParameter());
    std::vector<std::string_view> filters{"none"};
    for (const Measurement& each : measurements()) filters.push_back(each.key);
    stage.parameter(
        &Objects::filter,
        {.key = "filter",
         .label = "Filter by",
         .help =
             "Keeps the objects whose measurement, in pixels, is from the minimum to the maximum. "
             "Setting a limit turns none into area.",
         .choices = filters});
    stage.parameter(&Objects::minimum, {.key = "minimum",
                                        .label = "Minimum",
                                        .help = "auto sets no lower limit.",
                                        .minimum = -kUnbounded,
                                        .maximum = kUnbounded,
                                        .scale = Scale::Measured});
    stage.parameter(&Objects::maximum, {.key = "maximum",
                                        .label = "Maximum",
                                        .help = "auto sets no upper limit.",
                                        .minimum = -kUnbounded,
                                        .maximum = kUnbounded,
                                        .scale = Scale::Measured});
  }

  void follow(std::string_view key) {
    if (key == "filter" && filter == 0) minimum = maximum = std::nullopt;
    if (key != "filter" && filter == 0 && (minimum || maximum)) filter = 1;
  }

  std::string conflict(std::string_view id) const {
    if (filter == 0 && (minimum || maximum))
      return std::format("{0} has a limit but nothing to filter by: choose {0}.filter", id);
    if (!minimum || !maximum || *minimum <= *maximum) return {};
    return std::format("{0}.minimum is above {0}.maximum: lower the first or raise the second", id);
  }

  void run(StageRun& run) const {
    Value& labels = run.result.outputs[0];
    labels.intensities = run.image(1);
    const auto label = [&](const Image& mask) {
      limen::Objects found = run.backend.label(mask, connectivity);
      labels.image = found.labels;
      labels.detail = found;
      run.result.figures = {{"count", static_cast<double>(found.count)}};
      return found;
    };
    limen::Objects all = label(run.mask());
    if (leastArea != 0.0 || minimum || maximum) {
      const std::vector<ObjectStats> stats = run.backend.download(all);
      const double least = leastArea ? *leastArea : automaticLeastArea(stats);
      const ObjectRuns runs = minimum || maximum ? ObjectRuns(labels, run.backend) : ObjectRuns();
      const Image kept =
          maskOf(run.backend, all, stats, [&](const ObjectStats& object, std::size_t index) {
            return static_cast<double>(object.area) >= least &&
                   (runs.size() == 0 || passes(runs[index]));
          });
      // The new labels can then take the memory of the old.
      labels.detail = all = {};
      labels.image = {};
      label(kept);
      if (!leastArea) run.result.figures.push_back({"min_area", least});
    }
    run.advise = [&backend = run.backend](StageResult& result) { advise(backend, result); };
  }

 private:
  static std::vector<Kind> measurable() {
    std::vector<Kind> kinds = anyGray();
    kinds.push_back(Kind::Labels);
    return kinds;
  }

  bool passes(std::span<const Run> object) const {
    const double value = Measures::of(object).*measurements()[filter - 1].member;
    return value >= minimum.value_or(-kUnbounded) && value <= maximum.value_or(kUnbounded);
  }

  /// Background dwarfs the real objects, and reaches along the frame or lies just inside it.
  static void advise(Backend& backend, StageResult& result) {
    const Size size = result.outputs[0].image.size();
    std::vector<ObjectStats> stats =
        backend.download(std::get<limen::Objects>(result.outputs[0].detail));
    stats.resize(std::max<std::size_t>(stats.size(), 2));
    std::ranges::partial_sort(stats, stats.begin() + 2, std::greater(), &ObjectStats::area);
    const ObjectStats& largest = stats[0];
    const double share = static_cast<double>(largest.area) / static_cast<double>(size.pixels());
    const double span = std::max(1.0 * (largest.right - largest.left) / size.width,
                                 1.0 * (largest.bottom - largest.top) / size.height);
    const int sides = sidesTouched(largest, size);
    const bool dwarfs = largest.area > 2 * stats[1].area && span >= 0.5;
    // A round field leaves several like corners.
    const bool isOneOfCorners = stats[1].area > 0 && sidesTouched(stats[1], size) >= 2;
    const Fix inside{.label = "Keep Only Small Things", .at = "flatten", .setting = "model=window"};
    if (sides >= 2 && (dwarfs || isOneOfCorners)) {
      const Fix swap{
          .label = "Swap Foreground and Background", .at = "objects", .insert = "invert"};
      result.notices.push_back(
          {std::format("The largest object runs along the border and covers {:.0f}% of the image, "
                       "so it is probably background.",
                       100 * share),
           {sides == 4 ? swap : kFlattenFirst,
            inside,
            {.label = "Clear the Border", .at = "objects", .insert = "border"}}});
    } else if (dwarfs && share > 0.5 && span > 0.9) {
      result.notices.push_back(
          {std::format("One object covers {:.0f}% of the image. It may be a dish or a frame, with "
                       "the real objects inside it.",
                       100 * share),
           {inside}});
    }
  }
};

}  // namespace limen::stages

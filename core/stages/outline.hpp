#pragma once

#include "core/analysis/evidence.hpp"
#include "core/analysis/levels.hpp"
#include "core/analysis/samples.hpp"
#include "core/objects/selection.hpp"
#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Outline {
  Setting radius;

  static void declare(Declaration<Outline>& stage) {
    stage.is({.name = "outline",
              .title = "Half-height outline",
              .help = "Redraws each object of a mask where it is half as far from the background "
                      "as at its peak. Dim objects grow to their true size, and bright ones shrink "
                      "to it and come apart.",
              .inputs = {{"mask", anyMask()}, {"image", anyGray()}},
              .outputs = {{"mask", Kind::Mask, "255 on the objects."}},
              .figures = {{"radius", "the radius in use."}}});
    stage.parameter(&Outline::radius,
                    {.key = "radius",
                     .label = "Object radius",
                     .help = "A peak is sought within half of this. auto measures it on the mask.",
                     .unit = "px",
                     .minimum = 1,
                     .maximum = 2 * kMaxWindowRadius});
  }

  void run(StageRun& run) const {
    Backend& backend = run.backend;
    Filters& filters = backend.filters();
    const Image mask = run.mask();
    const Image image = asWholeNumbers(backend, run.image(1));
    const double chosen =
        radius ? *radius
               : std::clamp(std::round(typicalRadius(backend, withHolesFilled(backend, mask))), 1.0,
                            2.0 * kMaxWindowRadius);
    const auto base = static_cast<float>(backgroundLevel(backend, image, mask));
    // Smoothed, so that one hot pixel or a highlight is not taken for the peak.
    const Image objects =
        filters.select(mask, filters.mean(image, static_cast<int>(chosen / 4)), base);
    const bool bright = meanOf(backend.histogram(objects)) >= base;
    const Image peaks = filters.extreme(objects, static_cast<int>(std::lround(chosen / 2)),
                                        bright ? Extreme::Greatest : Extreme::Least);
    run.deliver(
        filters.pastHalfway(image, peaks, base, bright ? Foreground::Bright : Foreground::Dark));
    run.result.figures = {{"radius", chosen}};
  }

 private:
  static double backgroundLevel(Backend& backend, const Image& image, const Image& mask) {
    Samples samples = Samples::of(backend, image, 64);
    const Samples marked = samples.again(backend, mask);
    for (std::size_t i = 0; i < samples.values.size(); ++i) {
      if (marked.values[i] != 0) samples.values[i] = kNaN;
    }
    return medianOf(samples.values);
  }
};

}  // namespace limen::stages

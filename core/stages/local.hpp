#pragma once

#include "core/analysis/samples.hpp"
#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Local {
  enum class Formula : std::uint8_t { Sauvola, Niblack, Mean };

  Formula method = Formula::Sauvola;
  int size = 31;
  double k = 0.2;
  double offset = 0;
  Foreground foreground = Foreground::Dark;

  static void declare(Declaration<Local>& stage) {
    stage.is(
        {.name = "local",
         .title = "Local threshold",
         .help =
             "Gives each pixel its own level, from the mean m and the deviation s of its window.",
         .inputs = {{"image", anyGray()}},
         .outputs = {{"mask", Kind::Mask, "255 on the foreground."}}});
    stage.parameter(&Local::method,
                    {.key = "method",
                     .label = "Method",
                     .help = "sauvola is m (1 - k + k s / R) and keeps blank paper blank; R is "
                             "half of the range. niblack is m - k s. mean is m.",
                     .choices = {"sauvola", "niblack", "mean"}});
    stage.parameter(
        &Local::size,
        windowParameter("It should be a few times as wide as a stroke or an object.", 3));
    stage.parameter(&Local::k, {.key = "k",
                                .label = "k",
                                .help = "Raising it makes sauvola and niblack mark less.",
                                .minimum = -1,
                                .maximum = 1});
    stage.parameter(
        &Local::offset,
        {.key = "offset",
         .label = "Offset",
         .help = "How much further than the level a pixel must go. mean needs more than the noise.",
         .minimum = -kUnbounded,
         .maximum = kUnbounded,
         .scale = Scale::PixelSteps});
    stage.parameter(
        &Local::foreground,
        {.key = "foreground",
         .label = "Foreground",
         .help = "The formulas are for dark. For bright they work on the inverted image.",
         .choices = {"bright", "dark"}});
  }

  /// Whole numbers, and the rule for them. Only floats have a range.
  struct Prepared : Quantised {
    LocalRule rule;

    /// What the numbers 0 and 1 stand for, the second counted from the first. Waits.
    std::pair<double, double> zeroAndStep(Backend& backend) const {
      if (!range) return {0, 1};
      const FiniteRange values = backend.read(range.get(), 1)[0];
      if (values.empty()) return {0, 0};
      const double step = (double{values.high()} - values.low()) / (kWideBins - 2);
      return {values.low() - step, step};
    }
  };

  Prepared prepare(Backend& backend, const Image& image) const {
    Prepared prepared{{image, {}},
                      {.offset = static_cast<float>(offset),
                       .bright = foreground == Foreground::Bright,
                       .fitsTop = image.type == PixelType::U16 && method == Formula::Sauvola}};
    LocalRule& rule = prepared.rule;
    if (image.type == PixelType::F32) {
      prepared = {backend.filters().quantise(
                      image, kWideBins,
                      method == Formula::Sauvola ? blackAndWhite(backend, image) : Ends{}),
                  rule};
      rule.top = kWideBins - 1;
      rule.least = 1;
      if (offset != 0) {
        // A constant image has no steps, so any offset is more than one.
        const double step = prepared.zeroAndStep(backend).second;
        rule.offset = static_cast<float>(step > 0 ? offset / step : std::copysign(1, offset));
      }
    }
    const auto share = static_cast<float>(k);
    if (method == Formula::Sauvola) {
      rule.meanShare = share;
      rule.deviationsAtWhite = 2 * share;
    }
    if (method == Formula::Niblack) rule.deviations = -share;
    // As OpenCV does, round the mean.
    if (method == Formula::Mean) rule.offset = std::floor(rule.offset) - 0.5F;
    return prepared;
  }

  void run(StageRun& run) const {
    const Prepared prepared = prepare(run.backend, run.image());
    run.deliver(run.backend.filters().localMask(prepared.image, size / 2, prepared.rule));
  }

 private:
  Ends blackAndWhite(Backend& backend, const Image& floats) const {
    const Samples samples = Samples::of(backend, floats, 32);
    double least = 0;
    std::size_t negatives = 0;
    for (const double value : samples.values) {
      if (!std::isfinite(value) || value >= 0) continue;
      least = std::min(least, value);
      ++negatives;
    }
    // A few values below 0 are faults or ringing, and must not move black.
    const bool isSigned = 20 * negatives > samples.values.size() || medianOf(samples.values) <= 0;
    // Inverted about its own greatest value, a blank field would be black, and so be marked.
    const double white = std::min<double>(2 * samples.mean() - (isSigned ? least : 0),
                                          std::numeric_limits<float>::max());
    return {isSigned ? kNaN : 0,
            foreground == Foreground::Bright ? static_cast<float>(white) : kNaN};
  }
};

}  // namespace limen::stages

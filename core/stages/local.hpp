#pragma once

#include "core/analysis/levels.hpp"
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

  /// Whole numbers, each of which stands for `zero + step * number`, and the rule for them.
  struct Prepared {
    Image image;
    LocalRule rule;
    double zero = 0;
    double step = 1;
  };

  Prepared prepare(Backend& backend, Image image) const {
    double zero = 0;
    double step = 1;
    LocalRule rule{.offset = static_cast<float>(offset),
                   .bright = foreground == Foreground::Bright};
    if (image.type == PixelType::F32) {
      const Histogram histogram = backend.histogram(image);
      const float low = std::min(leastOf(histogram), 0.0F);
      float high = greatestOf(histogram);
      // Inverted about its own greatest value, a blank field would be black, and so be marked.
      if (method == Formula::Sauvola && rule.bright)
        high = static_cast<float>(std::fmin(std::fmax(high, 2 * meanOf(histogram) - low),
                                            std::numeric_limits<float>::max()));
      image = backend.filters().quantise(image, low, high, kWideBins);
      rule.top = kWideBins - 1;
      rule.offset =
          high > low ? static_cast<float>(offset * (kWideBins - 2) / (double{high} - low)) : 0;
      rule.least = 1;
      step = (double{high} - low) / (kWideBins - 2);
      zero = low - step;
    } else if (image.type == PixelType::U16 && method == Formula::Sauvola) {
      // 12-bit data fills only the start of the range.
      rule.top = static_cast<float>(std::bit_ceil(backend.filters().bitsInUse(image) + 1) - 1);
    }
    const auto share = static_cast<float>(k);
    if (method == Formula::Sauvola)
      std::tie(rule.meanShare, rule.deviationsPerMean) =
          std::pair(share, 2 * share / (rule.top + 1));
    if (method == Formula::Niblack) rule.deviations = -share;
    // As OpenCV does, round the mean.
    if (method == Formula::Mean) rule.offset = std::floor(rule.offset) - 0.5F;
    return {image, rule, zero, step};
  }

  void run(StageRun& run) const {
    const Prepared prepared = prepare(run.backend, run.image());
    run.deliver(run.backend.filters().localMask(prepared.image, size / 2, prepared.rule));
  }
};

}  // namespace limen::stages

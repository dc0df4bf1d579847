#pragma once

#include <fmt/core.h>

#include <cmath>

#include "core/stage/declaration.hpp"

namespace limen::stages {

inline Parameter foregroundParameter() {
  return {.key = "foreground",
          .label = "Foreground",
          .help = "bright marks the pixels above the level, and dark the others.",
          .choices = {"bright", "dark"}};
}

struct Threshold {
  enum class Method : std::uint8_t { Otsu, Manual };

  Method method = Method::Otsu;
  Setting level;
  Foreground foreground = Foreground::Bright;

  static void declare(Declaration<Threshold>& stage) {
    stage.is({.name = "threshold",
              .title = "Threshold",
              .help = "Splits the pixels into foreground and background at one level.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"mask", Kind::Mask, "255 on the foreground."}},
              .figures = {{"level", "the level in use; none for a constant image."}}});
    stage.parameter(
        &Threshold::method,
        {.key = "method",
         .label = "Method",
         .help = "otsu takes the level at which the variance between the two classes is greatest.",
         .choices = {"otsu", "manual"}});
    stage.parameter(
        &Threshold::level,
        {.key = "level",
         .label = "Level",
         .help = "The greatest value in the dark class. Setting it makes the method manual.",
         .minimum = -kUnbounded,
         .maximum = kUnbounded,
         .scale = Scale::PixelValues});
    stage.parameter(&Threshold::foreground, foregroundParameter());
  }

  void follow(std::string_view key) {
    if (key == "method" && method != Method::Manual) level.reset();
    if (key == "level" && level) method = Method::Manual;
    if (key == "level" && !level && method == Method::Manual) method = Method::Otsu;
  }

  std::string conflict(std::string_view id) const {
    if (level.has_value() == (method == Method::Manual)) return {};
    if (level)
      return fmt::format("{0}.level is a number: make it auto, or make {0}.method manual", id);
    return fmt::format("{0}.method is manual: give {0}.level a number", id);
  }

  /// A colour source is turned gray by `rule`.
  void runOn(const Image& source, GrayRule rule, StageRun& run) const {
    if (level) {
      // Pixels are floats at most, so rounding the level down changes no comparison.
      auto cut = static_cast<float>(*level);
      if (cut > *level) cut = std::nextafter(cut, -kInfinity);
      run.result.outputs[0].image =
          run.backend.mask(run.backend.gray(source, rule), cut, foreground);
      run.result.figures = {{"level", *level}};
      return;
    }
    const limen::Threshold otsu = run.backend.otsu(source, rule, foreground);
    run.result.outputs[0].image = otsu.mask;
    run.afterwards = [chosen = otsu.level](StageResult& result) {
      result.figures = {{"level", *chosen}};
      if (std::isnan(*chosen))
        result.notices.emplace_back(
            "The image is constant, so it has no threshold and the mask is empty.");
    };
  }

  void run(StageRun& run) const { runOn(run.image(), {}, run); }
};

}  // namespace limen::stages

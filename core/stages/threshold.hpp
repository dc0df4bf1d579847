#pragma once

#include <cmath>
#include <format>

#include "core/analysis/dim_objects.hpp"
#include "core/analysis/evidence.hpp"
#include "core/analysis/levels.hpp"
#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Threshold {
  enum class Blank : std::uint8_t { Divide, Empty };
  enum class Dim : std::uint8_t { Leave, Find };

  Method method = Method::Otsu;
  Setting level;
  Side foreground = Side::Bright;
  Blank blank = Blank::Divide;
  double contrast = 0;
  Dim dim = Dim::Leave;

  static void declare(Declaration<Threshold>& stage) {
    stage.is({.name = "threshold",
              .title = "Threshold",
              .help = "Splits the pixels into foreground and background at one level.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"mask", Kind::Mask, "255 on the foreground."}},
              .figures = {{"level", "the level in use; none for a constant or blank image."},
                          {"foreground", "the side that auto chose."}}});
    stage.parameter(
        &Threshold::method,
        {.key = "method",
         .label = "Method",
         .help = "otsu suits two classes of like size. triangle, yen and max-entropy suit a little "
                 "foreground on a large background, and li dim objects beside bright ones.",
         .choices = {"otsu", "manual", "triangle", "yen", "li", "isodata", "mean", "max-entropy",
                     "moments", "huang"}});
    stage.parameter(
        &Threshold::level,
        {.key = "level",
         .label = "Level",
         .help = "The greatest value in the dark class. Setting it makes the method manual.",
         .minimum = -kUnbounded,
         .maximum = kUnbounded,
         .scale = Scale::PixelValues});
    stage.parameter(
        &Threshold::foreground,
        sideParameter("bright marks the pixels above the level, and dark the others. auto takes "
                      "the background to be the class that is in one piece and holds the frame."));
    stage.parameter(&Threshold::blank,
                    {.key = "blank",
                     .label = "Blank field",
                     .help = "A method finds a level even in plain noise. With empty, only what "
                             "stands far out from such noise is marked.",
                     .choices = {"divide", "empty"}});
    stage.parameter(&Threshold::contrast,
                    {.key = "contrast",
                     .label = "Least contrast",
                     .help = "A field also counts as blank if its classes differ by less than this "
                             "share of the brighter, or by half that if they are clearly apart.",
                     .unit = "%",
                     .maximum = 100});
    stage.parameter(&Threshold::dim,
                    {.key = "dim",
                     .label = "Dim objects",
                     .help = "A few bright objects may draw the level past many dim ones. With "
                             "find, it then moves toward the background to take them in.",
                     .choices = {"leave", "find"}});
  }

  void follow(std::string_view key) {
    if (key == "method" && method != Method::Manual) level.reset();
    if (key == "level" && level) method = Method::Manual;
    if (key == "level" && !level && method == Method::Manual) method = Method::Otsu;
  }

  std::string conflict(std::string_view id) const {
    if (level.has_value() == (method == Method::Manual)) return {};
    if (level)
      return std::format("{0}.level is a number: make it auto, or make {0}.method manual", id);
    return std::format("{0}.method is manual: give {0}.level a number", id);
  }

  /// A colour source is turned gray by `rule`.
  void runOn(const Image& source, GrayRule rule, StageRun& run) const {
    if (!level)
      run.advise = [*this, source, rule, &backend = run.backend](StageResult& result) {
        advise(backend, source, rule, result);
      };
    if (!level && foreground != Side::Auto && blank == Blank::Divide && dim == Dim::Leave) {
      const auto side = static_cast<Foreground>(foreground);
      const limen::Threshold found =
          method == Method::Otsu
              ? run.backend.otsu(source, rule, side)
              : run.backend.levels().threshold(run.backend.gray(source, rule), method, side);
      run.deliver(found.mask);
      run.afterwards = [chosen = found.level](StageResult& result) {
        result.figures = {{"level", *chosen}};
        if (std::isnan(*chosen)) result.notices.push_back({kConstant});
      };
      return;
    }
    const Image gray = run.backend.gray(source, rule);
    const auto counts = level ? nullptr : run.backend.countsOf(gray);
    const Cut cut = cutOf(run.backend, gray, counts.get());
    run.deliver(run.backend.mask(gray, cut.level, cut.foreground));
    run.result.figures = {{"level", level.value_or(cut.level)}};
    if (std::isnan(cut.level))
      run.result.notices.push_back(whyEmpty(run.backend.download(counts.get(), gray.type)));
    else if (foreground == Side::Auto)
      run.result.figures.push_back(figureOf(cut.foreground));
  }

  void run(StageRun& run) const { runOn(run.image(), {}, run); }

 private:
  static constexpr const char* kConstant =
      "The image is constant, so it has no threshold and the mask is empty.";

  Notice whyEmpty(const Histogram& histogram) const {
    if (blank == Blank::Divide) return {kConstant};
    return {mayBeAFaintMask(histogram)
                ? "There is no real foreground, unless this is a mask: its values are too close "
                  "to tell from rounding. The otsu-objects recipe counts a mask as it is."
                : "There is no real foreground: nothing stands out from the background, so the "
                  "mask is empty.",
            {{.label = "Threshold Anyway", .at = "threshold", .setting = "blank=divide"}}};
  }

  /// A typed level needs no counts.
  Cut cutOf(Backend& backend, const Image& gray, const LevelCounts* counts) const {
    const auto cutAt = [&](float chosen) {
      return Cut{chosen, foreground == Side::Auto ? sideOfObjects(backend, gray, chosen)
                                                  : static_cast<Foreground>(foreground)};
    };
    if (level) {
      // Pixels are floats at most, so rounding a typed level down changes no comparison.
      const auto nearest = static_cast<float>(*level);
      return cutAt(nearest > *level ? std::nextafter(nearest, -kInfinity) : nearest);
    }
    const auto histogram = [&] { return backend.download(counts, gray.type); };
    const float chosen = backend.levels().choose(counts, gray.type, method);
    if (blank == Blank::Empty && isNoise(backend, gray, {}, chosen))
      return cutBeyondNoise(histogram(), typed(foreground), contrast / 100).value_or(Cut{});
    if (dim == Dim::Leave || std::isnan(chosen)) return cutAt(chosen);
    const Histogram all = histogram();
    const std::optional<Cut> behind =
        cutBehindSpecks(backend, gray, all, chosen, typed(foreground));
    return withDimObjects(backend, gray, all, behind ? *behind : cutAt(chosen));
  }

  bool isNoise(Backend& backend, const Image& source, GrayRule rule, float chosen) const {
    if (method != Method::Otsu)
      chosen = backend.levels().choose(backend.countsOf(backend.gray(source, rule)).get(),
                                       source.type, Method::Otsu);
    return dividesNoise(backend, source, rule, chosen, contrast / 100);
  }

  void advise(Backend& backend, const Image& source, GrayRule rule, StageResult& result) const {
    const auto chosen = static_cast<float>(result.figure("level"));
    if (std::isnan(chosen)) return;
    if (blank == Blank::Divide && isNoise(backend, source, rule, chosen)) {
      const std::optional<Cut> few =
          cutBeyondNoise(backend.histogram(backend.gray(source, rule)), {}, contrast / 100);
      // Methods that look for a small foreground may well have found it.
      if (few && method != Method::Otsu) return;
      result.notices.push_back(
          {few ? "The level divides the background's noise, and misses the few things that stand "
                 "out from it."
               : "There is no real foreground: the level only divides the background's noise.",
           {{.label = "Ignore the Noise", .at = "threshold", .setting = "blank=empty"}}});
    } else if (lightIsUneven(backend, source, rule, chosen)) {
      result.notices.push_back(
          {"The light is uneven, so no one level suits the whole image.", {kFlattenFirst}});
    }
  }
};

}  // namespace limen::stages

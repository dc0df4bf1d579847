#pragma once

#include "core/analysis/background.hpp"
#include "core/stage/declaration.hpp"
#include "core/stages/shared_parameters.hpp"

namespace limen::stages {

struct Flatten {
  enum class Model : std::uint8_t { Surface, Window };
  enum class Operation : std::uint8_t { Subtract, Divide };

  Model model = Model::Surface;
  Operation operation = Operation::Subtract;
  Setting size;
  Side foreground = Side::Auto;

  static void declare(Declaration<Flatten>& stage) {
    stage.is({.name = "flatten",
              .title = "Flatten background",
              .help = "Estimates the background and evens it out, so that one threshold suits the "
                      "whole image.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"image", Kind::Gray,
                           "the image with its background at one level, the mean of what it was."},
                          {"background", Kind::Gray, "the estimate."}},
              .figures = {{"size", "the window in use, if any."},
                          {"foreground", "the side that a window took the objects to be on."}}});
    stage.parameter(
        &Flatten::model,
        {.key = "model",
         .label = "Model",
         .help = "surface fits a smooth surface, whatever the objects' size and side. window "
                 "follows shadows and stains too, by removing all that is narrower than a window.",
         .choices = {"surface", "window"}});
    stage.parameter(&Flatten::operation,
                    {.key = "operation",
                     .label = "Operation",
                     .help = "subtract suits light that adds, such as haze in fluorescence. divide "
                             "suits shadows and vignetting, but not a background below 0.",
                     .choices = {"subtract", "divide"}});
    stage.parameter(&Flatten::size,
                    windowParameter("It must be wider than any object. auto follows the objects' "
                                    "width. Setting it makes the model a window.",
                                    3));
    stage.parameter(
        &Flatten::foreground,
        sideParameter(
            "For a window, whether the objects are brighter or darker than the background."));
  }

  void follow(std::string_view key) {
    if (key == "size" && size) model = Model::Window;
    if (key == "model" && model == Model::Surface) size.reset();
  }

  void run(StageRun& run) const {
    const Image image = run.image();
    Filters& filters = run.backend.filters();
    if (model == Model::Surface) {
      const auto fit = filters.fitSurface(image, {});
      Image& background = run.result.outputs[1].image;
      if (run.wants(1) || mayDivideByNegatives(image))
        background = filters.render(fit.get(), image.size(), image.type);
      run.deliver(filters.flatten(image, fit.get(), dividesBy(background, run)));
      return;
    }
    const auto radius = size ? std::optional(static_cast<int>(*size) / 2) : std::nullopt;
    const WindowBackground background =
        WindowBackground::of(run.backend, image, radius, typed(foreground));
    const double mean = Samples::of(run.backend, background.image, 16).mean();
    const auto level = static_cast<float>(image.type == PixelType::F32 ? mean : std::round(mean));
    // On blank paper, dividing would only raise the noise in a shadow until it passed for ink.
    const bool divides = !background.isBare && dividesBy(background.image, run);
    run.deliver(filters.flatten(image, background.image, {divides, level}));
    run.result.outputs[1].image = background.image;
    run.result.figures = {{"size", 2.0 * background.radius + 1}, figureOf(background.objects)};
  }

 private:
  bool mayDivideByNegatives(const Image& image) const {
    return operation == Operation::Divide && image.type == PixelType::F32;
  }

  /// The background may be empty unless `mayDivideByNegatives`.
  bool dividesBy(const Image& background, StageRun& run) const {
    if (!background || !mayDivideByNegatives(background)) return operation == Operation::Divide;
    const Samples samples = Samples::of(run.backend, background, 32);
    // A black margin may dip below 0 without harm.
    const double lowest = -std::abs(samples.mean()) / 20;
    if (std::ranges::none_of(samples.values, [=](double value) { return value < lowest; }))
      return true;
    run.result.notices.push_back(
        {"The background goes below 0, so it was subtracted and not divided by."});
    return false;
  }
};

}  // namespace limen::stages

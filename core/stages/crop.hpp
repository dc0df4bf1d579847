#pragma once

#include "core/errors.hpp"
#include "core/stage/declaration.hpp"

namespace limen::stages {

struct Crop {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  static void declare(Declaration<Crop>& stage) {
    stage.is({.name = "crop",
              .title = "Crop",
              .help = "Keeps a rectangle, so that later stages see nothing else. Objects keep "
                      "their places in the whole image.",
              .inputs = {{"image", anyGray()}},
              .outputs = {{"image", Kind::Gray, "the part of the rectangle that lies in the image.",
                           true}},
              .crops = true});
    const auto pixels = [&](int Crop::* member, const char* key, const char* label,
                            const char* help, Scale scale) {
      stage.parameter(member, {.key = key,
                               .label = label,
                               .help = help,
                               .unit = "px",
                               .maximum = kMaxSide,
                               .scale = scale});
    };
    pixels(&Crop::left, "left", "Left", "The first column that is kept.", Scale::Columns);
    pixels(&Crop::top, "top", "Top", "The first row that is kept.", Scale::Rows);
    pixels(&Crop::width, "width", "Width", "0 reaches to the right edge.", Scale::Columns);
    pixels(&Crop::height, "height", "Height", "0 reaches to the bottom edge.", Scale::Rows);
  }

  void run(StageRun& run) const {
    const Image image = run.image();
    if (left >= image.width || top >= image.height)
      throw UsageError("the crop starts outside the image: lower its left and top");
    const auto fitted = [](int length, int room) {
      return length == 0 ? room : std::min(length, room);
    };
    run.deliver(run.backend.filters().crop(
        image, {left, top, fitted(width, image.width - left), fitted(height, image.height - top)}));
    run.result.outputs[0].origin.x += left;
    run.result.outputs[0].origin.y += top;
  }
};

}  // namespace limen::stages

#pragma once

#include <QLineEdit>
#include <QSlider>
#include <opencv2/imgproc.hpp>

#include "tests/support/images.hpp"
#include "tests/support/studio.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

/// Small enough that even nine panes show every pixel of it.
constexpr const char* kSmall = "tests/data/forms/png_rgb_adam7.png";
constexpr const char* kCoins = "resources/samples/coins.png";

/// What the engine alone makes of a file with the default recipe.
inline cv::Mat computed(const char* file, const std::string& port,
                        const std::vector<std::string>& settings = {}) {
  Engine engine(makeCpuBackend());
  return matOf(Trial(engine, readImage(file), kDefaultRecipe, settings, {port})[port]).clone();
}

/// How a pane's colours differ from an 8-bit gray or RGB image.
inline std::string differenceOnScreen(const cv::Mat& shown, cv::Mat expected) {
  if (expected.channels() == 1) cv::cvtColor(expected, expected, cv::COLOR_GRAY2RGB);
  return difference(imageOf(shown), imageOf(expected));
}

inline Setting settingOf(Studio& studio, const char* stage, const char* key) {
  const Stage& found = studio.recipe().stage(stage);
  return found.settings[found.parameterIndex(key)];
}

}  // namespace limen::testing

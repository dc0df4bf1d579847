#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limen {

/// A parameter's value: a number, the index of a choice, or nothing for "auto".
using Setting = std::optional<double>;

/// What a number is measured in. It decides the range that a slider offers.
enum class Scale : std::uint8_t {
  Fixed,
  PixelValues,
  PixelSteps,
  GradientValues,
  Columns,
  Rows,
  Areas,
  Measured
};

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

struct Parameter {
  std::string_view key;
  std::string_view label;
  std::string_view help;
  std::string_view unit{};
  double minimum = 0;
  double maximum = 0;
  Scale scale = Scale::Fixed;
  /// Apart from 0, only odd numbers are allowed.
  bool odd = false;
  std::vector<std::string_view> choices{};

  // These follow from the member that holds the parameter.
  bool whole = false;
  bool allowsAuto = false;
  Setting initial{};

  bool isChoice() const { return !choices.empty(); }
  /// What may be typed, in words.
  std::string accepted() const;
  std::string format(Setting setting) const;
  /// Throws UsageError. `stage` is for its message.
  Setting parse(std::string_view text, std::string_view stage) const;
};

}  // namespace limen

#pragma once

#include "core/explain/explanation.hpp"

namespace limen {

/// One stage at one pixel.
struct Case {
  Engine& engine;
  const Recipe& recipe;
  const Source& source;
  const Stage& stage;
  const Value& input;
  const Value& output;
  const StageResult& result;
  /// From the input's corner.
  Point pixel;
};

/// Fills in the explanation's last step, which so far has its title and its value.
void giveAccount(const Case& of, Explanation& explanation);

/// To about five digits.
std::string shortNumber(double value);

}  // namespace limen

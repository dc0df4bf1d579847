#pragma once

#include <string>

namespace limen {

/// Where a page lies in an OME or ImageJ stack. Each counts from 1, or is 0 if the stack has only
/// one.
struct Position {
  int series = 0;
  /// Its name, or else its number.
  std::string channel{};
  int z = 0;
  int time = 0;
};

}  // namespace limen

#pragma once

#include "core/engine/engine.hpp"

namespace limen {

/// A recipe's results timed on the CPU and on the GPU, and compared.
struct Race {
  struct Runner {
    std::string processor;
    /// The median, with the image already in its memory.
    double milliseconds = 0;
  };

  Runner cpu;
  std::optional<Runner> gpu{};
  std::string whyNoGpu{};
  std::uint64_t differingPixels = 0;

  static Race of(const Recipe& recipe, const Source& source);
};

}  // namespace limen

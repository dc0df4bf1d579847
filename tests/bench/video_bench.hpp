#pragma once

#include "tests/bench/workloads.hpp"

namespace limen::bench {

/// Prints how fast 1080p video decodes, how fast the window shows its edges, and both together.
void timeVideo(const Picture& photo);

}  // namespace limen::bench

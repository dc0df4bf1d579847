#pragma once

#include "tests/bench/workloads.hpp"

namespace limen::bench {

/// Every stage, view and export through each interface, on a small and a large copy of a photo.
void timeCorners(const Picture& photo);

}  // namespace limen::bench

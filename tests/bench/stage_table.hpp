#pragma once

#include "tests/bench/device.hpp"
#include "tests/bench/workloads.hpp"

namespace limen::bench {

/// Times each stage by itself, and the count recipe. Throws if two devices' results differ.
void printStageTable(std::span<Device> devices, const QRegularExpression& only,
                     std::span<const Picture> photos);

}  // namespace limen::bench

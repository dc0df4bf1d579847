#pragma once

#include <span>

#include "core/batch/job.hpp"

namespace limen {

/// For each page, a figure that lies far from those of the others, or null.
std::vector<const PageOutcome::Number*> outliersAmong(std::span<const PageOutcome> pages);

}  // namespace limen

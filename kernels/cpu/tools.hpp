#pragma once

#include <memory>

#include "kernels/backend.hpp"
#include "kernels/cpu/context.hpp"

namespace limen::cpu {

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context);
std::unique_ptr<Levels> makeLevels(Backend& backend, Context context);
std::unique_ptr<Shapes> makeShapes(Backend& backend, Context context);

}  // namespace limen::cpu

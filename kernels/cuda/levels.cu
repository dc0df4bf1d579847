#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/team.cuh"
#include "kernels/portable_levels.hpp"

namespace limen::cuda {

std::unique_ptr<Levels> makeLevels(Backend& backend, Context context) {
  return std::make_unique<PortableLevels<Context>>(backend, context);
}

}  // namespace limen::cuda

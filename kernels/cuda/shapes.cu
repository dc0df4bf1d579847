#include "kernels/cuda/algorithms.cuh"
#include "kernels/portable_shapes.hpp"

namespace limen::cuda {

std::unique_ptr<Shapes> makeShapes(Backend& backend, Context context) {
  return std::make_unique<PortableShapes<Context>>(backend, context);
}

}  // namespace limen::cuda

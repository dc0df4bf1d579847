#include "kernels/cpu/tools.hpp"
#include "kernels/portable_shapes.hpp"

namespace limen::cpu {

std::unique_ptr<Shapes> makeShapes(Backend& backend, Context context) {
  return std::make_unique<PortableShapes<Context>>(backend, context);
}

}  // namespace limen::cpu

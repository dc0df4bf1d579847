#include "kernels/cuda/ridge_chain.cuh"

namespace limen::cuda {

template void scanChain<std::uint16_t>(const Stream&, const RidgeChain&, const RidgeSink&);

}  // namespace limen::cuda

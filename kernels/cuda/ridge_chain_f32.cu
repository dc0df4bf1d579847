#include "kernels/cuda/ridge_chain.cuh"

namespace limen::cuda {

template void scanChain<float>(const Stream&, const RidgeChain&, const RidgeSink&);

}  // namespace limen::cuda

#pragma once

#include <cuda_runtime.h>

#include <string>

#include "kernels/backend.hpp"

namespace limen::cuda {

/// `action` completes the sentence "The GPU could not ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next call would report this error again.
  throw DeviceError(std::string("the GPU could not ") + action + ": " + cudaGetErrorString(status));
}

/// For clean-up, which cannot throw. Any lasting fault shows again in the next checked call.
inline void checkQuietly(cudaError_t status) {
  if (status != cudaSuccess) cudaGetLastError();
}

}  // namespace limen::cuda

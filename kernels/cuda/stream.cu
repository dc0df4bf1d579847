#include "kernels/cuda/stream.cuh"

namespace limen::cuda {
namespace {

__global__ void zeroWords(std::uint32_t* words, std::int64_t count) {
  awaitEarlierKernels();
  if (threadInGrid() < count) words[threadInGrid()] = 0;
}

}  // namespace

int deviceAttribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "be found");
  check(cudaDeviceGetAttribute(&value, attribute, device), "describe itself");
  return value;
}

cudaError_t compiledArchitecture(int& architecture) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, zeroWords);
  architecture = attributes.ptxVersion;
  return status;
}

Stream::Stream(std::optional<cudaStream_t> borrowed)
    : handle_(borrowed.value_or(nullptr)),
      multiprocessors_(deviceAttribute(cudaDevAttrMultiProcessorCount)) {
  if (!borrowed) {
    check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking), "create a stream");
    owned_.reset(handle_);
  }
  // What counts is the code, not the card: older code lacks the wait in awaitEarlierKernels.
  int architecture = 0;
  check(compiledArchitecture(architecture), "load its kernels");
  launchesOverlap_ = architecture >= 90;
}

// A kernel, because a memset cannot overlap with the kernels around it.
void Stream::zero(void* address, std::size_t bytes) const {
  const auto words = static_cast<std::int64_t>(ceilDiv(bytes, sizeof(std::uint32_t)));
  launch(zeroWords, {ceilDiv<std::int64_t>(words, kLoopThreads), kLoopThreads},
         static_cast<std::uint32_t*>(address), words);
}

}  // namespace limen::cuda

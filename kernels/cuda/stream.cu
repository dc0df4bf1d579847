#include "kernels/cuda/stream.cuh"

#include <atomic>
#include <chrono>

namespace limen::cuda {
namespace {

__global__ void zeroWords(std::uint32_t* words, std::int64_t count) {
  awaitEarlierKernels();
  if (threadInGrid() < count) words[threadInGrid()] = 0;
}

__global__ void answer(std::uint32_t* word, std::uint32_t number, bool afterReports) {
  awaitEarlierKernels();
  if (afterReports) __threadfence_system();
  *static_cast<volatile std::uint32_t*>(word) = number;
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
  if (borrowed || !launchesOverlap_) return;
  std::uint32_t* word = nullptr;
  check(cudaMallocHost(&word, sizeof *word), "allocate memory");
  answer_.reset(word, [](void* block) { checkQuietly(cudaFreeHost(block)); });
  *word = finishes_;
}

// A last kernel's word arrives two microseconds before the driver's. Work that takes long, or has
// failed, is left to the driver.
void Stream::finish(bool hasReports) const {
  if (!answer_ || !kernelsQueued_) return drain();
  launch(answer, {1, 1}, answer_.get(), ++finishes_, hasReports);
  kernelsQueued_ = false;
  const auto patience = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (std::atomic_ref(*answer_).load(std::memory_order_acquire) != finishes_) {
    if (std::chrono::steady_clock::now() > patience) return drain();
  }
}

void Stream::drain() const {
  kernelsQueued_ = false;
  check(cudaStreamSynchronize(handle()), "finish its work");
}

// A kernel, because a memset cannot overlap with the kernels around it.
void Stream::zero(void* address, std::size_t bytes) const {
  const auto words = static_cast<std::int64_t>(ceilDiv(bytes, sizeof(std::uint32_t)));
  launch(zeroWords, {ceilDiv<std::int64_t>(words, kLoopThreads), kLoopThreads},
         static_cast<std::uint32_t*>(address), words);
}

}  // namespace limen::cuda

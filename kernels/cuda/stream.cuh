#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "kernels/cuda/check.cuh"

namespace limen::cuda {

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xFFFFFFFF;

/// When the next kernel may take its places. Beside one that fills the GPU, early ones are uneven.
enum class Next : std::uint8_t { Early, Late };

/// Every kernel starts with this. On sm_90 and later a kernel is launched as the one before it
/// drains, which hides the gap between them, and waits here for that one's results.
__device__ __forceinline__ void awaitEarlierKernels([[maybe_unused]] Next next = Next::Early) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  if (next == Next::Early) cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ __forceinline__ std::int64_t threadInGrid() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ void addCount(std::uint64_t* total, std::uint64_t count) {
  atomicAdd(reinterpret_cast<unsigned long long*>(total), count);
}

/// True in all threads of the block that gets here last, which then sees what the others wrote.
/// `arrivals` starts at zero.
__device__ __forceinline__ bool isLastBlock(unsigned* arrivals) {
  __syncthreads();
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicAdd(arrivals, 1) == gridDim.x - 1;
    __threadfence();
  }
  return __syncthreads_or(last) != 0;
}

constexpr int kLoopThreads = 256;

template <class Body>
__global__ void __launch_bounds__(kLoopThreads)
    forEachKernel(Size size, int blocksPerRow, Body body) {
  const int x = blockIdx.x % blocksPerRow * blockDim.x + threadIdx.x;
  const int y = blockIdx.x / blocksPerRow * blockDim.y + threadIdx.y;
  awaitEarlierKernels();
  if (x < size.width && y < size.height) body(x, y);
}

struct Launch {
  std::int64_t blocks;
  dim3 threads;
  std::size_t sharedBytes = 0;
  bool cooperative = false;  ///< All blocks run at once, and may wait for each other.
};

/// The queue of one CUDA back end. Grids are one-dimensional, since y and z stop at 65,535.
class Stream {
 public:
  static constexpr int kSpan = 4;

  explicit Stream(std::optional<cudaStream_t> borrowed = {});

  cudaStream_t handle() const { return handle_; }
  int multiprocessors() const { return multiprocessors_; }
  /// For work that ends with a kernel. It is quicker if none has written to host memory.
  void finish(bool hasReports = true) const;
  /// For work that may end with a copy.
  void drain() const;
  void zero(void* address, std::size_t bytes) const;

  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), Launch shape, const Arguments&... arguments) const {
    cudaLaunchAttribute attributes[2]{};
    attributes[0].id = cudaLaunchAttributeCooperative;
    attributes[0].val.cooperative = shape.cooperative ? 1 : 0;
    attributes[1].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[1].val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{dim3(static_cast<unsigned>(shape.blocks)),
                                    shape.threads,
                                    shape.sharedBytes,
                                    handle(),
                                    attributes,
                                    launchesOverlap_ ? 2U : 1U};
    check(cudaLaunchKernelEx(&config, kernel, arguments...), "start a kernel");
    kernelsQueued_ = true;
  }

  template <class Body>
  void forEach(Size size, const Body& body) const {
    const dim3 threads(kWarp, size.height == 1 ? 1 : kLoopThreads / kWarp);
    const int blocksPerRow = ceilDiv(size.width, kWarp);
    launch(forEachKernel<Body>,
           {std::int64_t{blocksPerRow} * ceilDiv<int>(size.height, threads.y), threads}, size,
           blocksPerRow, body);
  }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const { checkQuietly(cudaStreamDestroy(stream)); }
  };

  std::unique_ptr<CUstream_st, Destroy> owned_;
  cudaStream_t handle_;
  int multiprocessors_ = 0;
  bool launchesOverlap_ = false;
  /// Host memory, where the GPU answers `finish` with its number.
  std::shared_ptr<std::uint32_t> answer_;
  mutable std::uint32_t finishes_ = 0;
  mutable bool kernelsQueued_ = false;
};

/// What the back end lends to an algorithm: its queue, and memory for scratch. Scratch may be
/// dropped as soon as its last kernel is queued, because only later kernels of this stream reuse
/// it.
struct Context {
  static constexpr int kBlock = 16;
  /// For loops that keep several values for each pixel.
  static constexpr int kWideBlock = 8;

  const Stream& stream;
  BufferPool& pool;

  template <class Body>
  void forEach(Size size, const Body& body) const {
    stream.forEach(size, body);
  }

  template <class T>
  std::shared_ptr<T> take(std::size_t count = 1) const {
    return std::static_pointer_cast<T>(pool.take(count * sizeof(T)));
  }
};

int deviceAttribute(cudaDeviceAttr attribute);

/// Lets a kernel have more shared memory than the default.
template <class Kernel>
void reserveShared(Kernel* kernel, int bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserve shared memory");
}

/// Fails if this build has no code for the current device.
cudaError_t compiledArchitecture(int& architecture);

}  // namespace limen::cuda

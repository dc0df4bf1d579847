#include "core/batch/processors.hpp"

#include <format>

namespace limen {

ProcessorChoice::ProcessorChoice(const BatchJob& job, int workers, int threads)
    : job_(job), workers_(workers), threads_(threads), gpu_(job.backend == BackendChoice::Cuda) {}

Engine ProcessorChoice::makeEngine(bool gpu) {
  const int threads = ceilDiv(threads_, workers_);
  const bool mayFallBack = job_.backend == BackendChoice::Auto;
  try {
    if (gpu)
      return Engine(makeCudaBackend(), {.mayFallBack = mayFallBack, .fallbackThreads = threads});
  } catch (const DeviceError& error) {
    if (!mayFallBack) throw;
    leaveGpu(error.what());
  }
  return Engine(makeCpuBackend(threads));
}

void ProcessorChoice::consider(double milliseconds, std::size_t bytes, double pagesLeft) {
  // Starting and ending the driver, with room to spare.
  constexpr double kStartUpMilliseconds = 3000;
  // The workers take turns on the one GPU.
  constexpr double kMillisecondsPerStage = 0.1;
  constexpr double kBytesCopiedPerMillisecond = 1e7;
  {
    const std::scoped_lock lock(mutex_);
    if (job_.backend != BackendChoice::Auto || tried_) return;
    saved_ += (milliseconds / workers_ -
               kMillisecondsPerStage * static_cast<double>(job_.recipe.stages.size())) *
                  job_.repeat -
              static_cast<double>(bytes) / kBytesCopiedPerMillisecond;
    // Believing no more than thirty times what was seen keeps a few slow pages from deciding.
    if (saved_ * std::min(pagesLeft / ++pages_, 30.0) < kStartUpMilliseconds) return;
    tried_ = true;
  }
  gpu_ = !whyNoCuda();
}

void ProcessorChoice::leaveGpu(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  gpu_ = false;
  whyLeft_ = reason;
}

std::string ProcessorChoice::description() {
  const std::scoped_lock lock(mutex_);
  if (gpu_) return std::format("on the GPU ({})", makeCudaBackend()->description());
  std::string cpu = std::format("on the CPU ({})", makeCpuBackend(threads_)->description());
  if (job_.backend == BackendChoice::Cpu) return cpu;
  std::string reason = whyLeft_;
  if (reason.empty() && (tried_ || !cudaDriverInstalled())) reason = whyNoCuda().value_or("");
  return std::format("{}, because {}", cpu,
                     reason.empty() ? "that is sooner done than starting the GPU" : reason);
}

}  // namespace limen

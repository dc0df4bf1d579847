#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "core/batch/job.hpp"
#include "core/engine/engine.hpp"

namespace limen {

/// Decides for all of a batch's workers between the CPU and the GPU. `auto` starts on the CPU, and
/// moves once the work that is left would repay starting the GPU. Thread-safe.
class ProcessorChoice {
 public:
  /// The workers share `threads`.
  ProcessorChoice(const BatchJob& job, int workers, int threads);

  bool prefersGpu() const { return gpu_; }
  Engine makeEngine(bool gpu);
  /// After a page on the CPU. One caller may be held up while the GPU starts.
  void consider(double milliseconds, std::size_t bytes, double pagesLeft);
  void leaveGpu(const std::string& reason);
  /// Where the work was done, in words.
  std::string description();

 private:
  const BatchJob& job_;
  int workers_;
  int threads_;
  std::atomic<bool> gpu_;
  std::mutex mutex_;
  double saved_ = 0;
  int pages_ = 0;
  bool tried_ = false;
  std::string whyLeft_;
};

/// Makes large pages wait for each other, so that memory does not grow with the number of cores.
class PixelBudget {
 public:
  static constexpr std::int64_t kPixels = std::int64_t{1} << 28;

  class Claim {
   public:
    /// A page larger than the whole budget runs alone.
    Claim(PixelBudget& budget, std::int64_t pixels) : budget_(budget), pixels_(pixels) {
      std::unique_lock lock(budget.mutex_);
      budget.freed_.wait(lock,
                         [&] { return budget.used_ == 0 || budget.used_ + pixels <= kPixels; });
      budget.used_ += pixels;
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() {
      const std::scoped_lock lock(budget_.mutex_);
      budget_.used_ -= pixels_;
      budget_.freed_.notify_all();
    }

   private:
    PixelBudget& budget_;
    std::int64_t pixels_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable freed_;
  std::int64_t used_ = 0;
};

}  // namespace limen

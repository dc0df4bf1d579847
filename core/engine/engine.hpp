#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/engine/result_cache.hpp"
#include "core/recipe/recipe.hpp"

namespace limen {

/// An image to run recipes on. Copies share its identity, under which results are cached.
class Source {
 public:
  Source() = default;
  /// Gray or RGB, of uint8, uint16 or float32; on the host, or in the engine's memory.
  /// Score stages compare with the reference, which is a mask or labels of the same size.
  explicit Source(Image image, Image reference = {});

  /// A frame of a film, whose results will not be wanted again.
  static Source passing(Image image);

  bool isPassing() const { return passing_; }
  const Image& image() const { return image_; }
  const Image& reference() const { return reference_; }
  std::uint64_t id() const { return id_; }

 private:
  Image image_;
  Image reference_;
  std::uint64_t id_ = 0;
  bool passing_ = false;
};

struct RunOptions {
  bool fuse = true;
  /// Runs and waits for each stage by itself, to time it. Cached results without a time are redone.
  bool timeStages = false;
  /// Afterwards, has the stages look for signs that their results mislead.
  bool advise = false;
  /// Trial runs use the cache, but should not crowd it.
  bool keep = true;
  /// The source is BGR. This is not for an engine with a cache.
  bool blueFirst = false;
  /// Memory of the back end's kind that the last step may make its result in. Nor is this.
  ImageView destination{};
};

struct RunResult {
  /// One for each wanted port, in the back end's memory.
  std::vector<Value> values;
  /// One for each stage; null where it did not run or was fused into a later one. Only the
  /// figures and notices are certain to be there.
  std::vector<std::shared_ptr<const StageResult>> stages;
  /// Wall time from the source in the back end's memory to the finished values.
  double milliseconds = 0;
};

struct EngineOptions {
  std::size_t cacheBytes = 0;
  /// Carry on with the CPU if the GPU fails or runs out of memory.
  bool mayFallBack = false;
  int fallbackThreads = 0;
};

/// Runs recipes on one back end, synchronously. One thread at a time may use it.
class Engine {
 public:
  explicit Engine(std::unique_ptr<Backend> backend, EngineOptions options = {});

  /// Throws UsageError if a stage that is needed cannot run.
  RunResult run(const Recipe& recipe, const Source& source, std::span<const Port> wanted,
                RunOptions options = {});

  /// It changes when the engine falls back.
  Backend& backend() { return *backend_; }
  /// Why the engine left the GPU, or an empty string.
  const std::string& fallbackReason() const { return fallbackReason_; }
  const ResultCache& cache() const { return cache_; }
  /// Gives back the memory of all that it keeps for later runs.
  void forget();

  /// Calls `work`. If the GPU fails in it and the engine may fall back, calls it again on the CPU.
  template <class Work>
  auto resiliently(Work work) {
    try {
      return work();
    } catch (const std::exception&) {
      fallBackOrRethrow();
    }
    return work();
  }

 private:
  RunResult runOnce(const Recipe& recipe, const Source& source, std::span<const Port> wanted,
                    RunOptions options);
  Value resident(const Source& source);
  void fallBackOrRethrow();

  std::unique_ptr<Backend> backend_;
  EngineOptions options_;
  ResultCache cache_;
  std::uint64_t uploadedId_ = 0;
  Image uploaded_;
  std::string fallbackReason_;
};

}  // namespace limen

#include "core/engine/engine.hpp"

#include <atomic>
#include <chrono>
#include <format>
#include <ranges>

#include "core/engine/planner.hpp"
#include "core/errors.hpp"

namespace limen {
namespace {

using Clock = std::chrono::steady_clock;

double millisecondsSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

bool holds(const StageResult& result, unsigned outputs) {
  for (std::size_t i = 0; i < result.outputs.size(); ++i) {
    if ((outputs >> i & 1U) != 0 && !result.outputs[i].image) return false;
  }
  return true;
}

class Offer {
 public:
  Offer(Backend& backend, const ImageView& memory) : backend_(backend) { backend.offer(memory); }
  Offer(const Offer&) = delete;
  Offer& operator=(const Offer&) = delete;
  ~Offer() { backend_.offer({}); }

 private:
  Backend& backend_;
};

/// Carries out the steps of one run.
class Execution {
 public:
  Execution(const Recipe& recipe, Value source, const Image& reference, Backend& backend,
            RunResult& run, bool advises)
      : recipe_(recipe),
        source_(std::move(source)),
        reference_(reference),
        backend_(backend),
        run_(run),
        advises_(advises) {}

  const Value& valueAt(const Port& port) const {
    const Port& origin = recipe_.resolve(port);
    return origin.isSource() ? source_
                             : run_.stages[recipe_.indexOf(origin.stage)]->outputs[origin.output];
  }

  std::shared_ptr<StageResult> start(const Step& step) {
    const Stage& last = recipe_.stages[step.stages.back()];
    auto result = std::make_shared<StageResult>();
    const std::vector<const Value*> inputs(
        std::from_range,
        recipe_.stages[step.stages.front()].inputs |
            std::views::transform([this](const Port& input) { return &valueAt(input); }));
    for (const OutputPort& output : last.type->outputs) {
      const bool mask = output.keepsMasks && inputs.front()->kind == Kind::Mask;
      result->outputs.push_back(
          {.kind = mask ? Kind::Mask : output.kind, .image = {}, .origin = inputs.front()->origin});
    }

    StageRun stageRun{backend_, inputs, step.outputs, *result, reference_};
    if (step.fusion != nullptr) {
      std::vector<const Stage*> line;
      line.reserve(step.stages.size());
      for (const int index : step.stages) line.push_back(&recipe_.stages[index]);
      step.fusion->run(line, stageRun);
    } else {
      last.type->run(last.settings, stageRun);
    }
    if (stageRun.afterwards) unread_.emplace_back(result, std::move(stageRun.afterwards));
    if (advises_ && stageRun.advise) unadvised_.emplace_back(result, std::move(stageRun.advise));
    result->advised = advises_;
    run_.stages[step.stages.back()] = result;
    return result;
  }

  void finish() {
    backend_.finish();
    for (const auto& [result, read] : unread_) read(*result);
    unread_.clear();
  }

  void advise() {
    for (const auto& [result, add] : unadvised_) add(*result);
  }

 private:
  using Pending =
      std::vector<std::pair<std::shared_ptr<StageResult>, std::function<void(StageResult&)>>>;

  const Recipe& recipe_;
  Value source_;
  const Image& reference_;
  Backend& backend_;
  RunResult& run_;
  bool advises_;
  Pending unread_;
  Pending unadvised_;
};

}  // namespace

Source::Source(Image image, Image reference)
    : image_(std::move(image)), reference_(std::move(reference)) {
  if (!image_ || image_.type > PixelType::F32 || (image_.channels != 1 && image_.channels != 3)) {
    throw UsageError("a source must be a gray or RGB image of uint8, uint16 or float32");
  }
  if (reference_ && reference_.size() != image_.size()) {
    throw UsageError(std::format(
        "the reference has {} x {} pixels and the image {} x {}: they must be the same size",
        reference_.width, reference_.height, image_.width, image_.height));
  }
  static std::atomic<std::uint64_t> lastId = 0;
  id_ = ++lastId;
}

Source Source::passing(Image image) {
  Source source(std::move(image));
  source.passing_ = true;
  return source;
}

Engine::Engine(std::unique_ptr<Backend> backend, EngineOptions options)
    : backend_(std::move(backend)), options_(options), cache_(options.cacheBytes) {}

RunResult Engine::run(const Recipe& recipe, const Source& source, std::span<const Port> wanted,
                      RunOptions options) {
  return resiliently([&] { return runOnce(recipe, source, wanted, options); });
}

RunResult Engine::runOnce(const Recipe& recipe, const Source& source, std::span<const Port> wanted,
                          RunOptions options) {
  RunResult run;
  Value start = resident(source);
  start.blueFirst = options.blueFirst;
  Execution execution(recipe, std::move(start), source.reference(), *backend_, run, options.advise);
  const Clock::time_point started = Clock::now();
  run.stages.resize(recipe.stages.size());

  const bool caching = cache_.budget() > 0;
  const std::vector<ResultKey> keys =
      caching ? resultKeys(recipe, source.id()) : std::vector<ResultKey>();
  const auto isCached = [&](int stage, unsigned outputs) {
    const auto cached = caching ? cache_.find(keys[stage]) : nullptr;
    if (!cached || !holds(*cached, outputs) || (options.timeStages && !cached->milliseconds) ||
        (options.advise && !cached->advised))
      return false;
    run.stages[stage] = cached;
    return true;
  };
  const std::vector<Step> steps =
      plan(recipe, wanted, isCached, options.fuse && !options.timeStages);

  for (const Step& step : steps) {
    const Offer offer(*backend_, &step == &steps.back() ? options.destination : ImageView());
    if (!options.timeStages) {
      execution.start(step);
      continue;
    }
    const Clock::time_point stepStarted = Clock::now();
    const auto result = execution.start(step);
    execution.finish();
    result->milliseconds = millisecondsSince(stepStarted);
  }
  for (const Port& port : wanted) run.values.push_back(execution.valueAt(port));
  execution.finish();
  run.milliseconds = millisecondsSince(started);
  execution.advise();
  if (caching && options.keep && !source.isPassing()) {
    for (const Step& step : steps)
      cache_.insert(keys[step.stages.back()], run.stages[step.stages.back()]);
  }
  return run;
}

void Engine::forget() {
  cache_.clear();
  uploadedId_ = 0;
  uploaded_ = {};
  backend_->trimMemory();
}

Value Engine::resident(const Source& source) {
  if (source.image().memory == backend_->memory()) return {Kind::Source, source.image()};
  if (uploadedId_ != source.id()) {
    uploadedId_ = 0;
    uploaded_ = {};
    uploaded_ = backend_->upload(source.image());
    uploadedId_ = source.id();
  }
  return {Kind::Source, uploaded_};
}

void Engine::fallBackOrRethrow() {
  if (!options_.mayFallBack || backend_->memory() == Memory::Host) throw;
  try {
    throw;
  } catch (const DeviceError& error) {
    fallbackReason_ = error.what();
  } catch (const std::bad_alloc&) {
    fallbackReason_ = "the GPU ran out of memory";
  }
  forget();
  backend_ = makeCpuBackend(options_.fallbackThreads);
}

}  // namespace limen

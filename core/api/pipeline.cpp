#include <array>
#include <format>
#include <utility>

#include "core/api/limen/limen.hpp"
#include "core/engine/engine.hpp"
#include "core/errors.hpp"
#include "core/files/recipe_file.hpp"
#include "core/objects/object_table.hpp"
#include "core/recipe/recipe_json.hpp"
#include "core/text.hpp"

namespace limen {
namespace {

constexpr std::array kStoredAs{PixelType::U8, PixelType::U16, PixelType::F32, PixelType::I32};

Image viewOf(const Pixels& pixels) {
  checkLimits({pixels.width, pixels.height});
  Image image{{{pixels.width, pixels.height},
               pixels.channels == Channels::Gray ? 1 : 3,
               kStoredAs.at(static_cast<std::size_t>(pixels.type)),
               static_cast<std::int64_t>(pixels.stride),
               static_cast<std::byte*>(pixels.data)},
              pixels.onDevice ? Memory::Device : Memory::Host,
              {}};
  if (!image || pixels.stride < image.rowBytes() || pixels.stride > INT32_MAX)
    throw UsageError("pixels need data, and a stride in bytes that holds a row");
  return image;
}

/// Kernels work in whole, aligned blocks.
bool suitsKernels(const Image& image, bool ownsPadding) {
  constexpr std::uintptr_t kAlignment = 64;
  const std::int64_t usable =
      ownsPadding ? image.stride : static_cast<std::int64_t>(image.rowBytes());
  return (reinterpret_cast<std::uintptr_t>(image.data) |
          static_cast<std::uintptr_t>(image.stride)) %
                 kAlignment ==
             0 &&
         std::int64_t{image.paddedWidth()} * image.pixelBytes() <= usable;
}

bool overlap(const Image& a, const Image& b) {
  return std::less()(a.data, b.data + b.bytes()) && std::less()(b.data, a.data + a.bytes());
}

}  // namespace

class Pipeline::State {
 public:
  State(const std::string& text, const PipelineOptions& options)
      : recipe(text.contains("\"format\"") ? recipeFromJson(text) : findRecipe(text)),
        engine_(options.processor == Processor::Cuda
                    ? makeCudaBackendOn(options.stream)
                    : makeCpuBackend(std::max(options.threads, 0))) {
    wanted = recipe.firstResult();
  }

  Backend& backend() { return engine_.backend(); }

  Image reach(const Pixels& pixels) {
    if (pixels.onDevice && backend().memory() == Memory::Host)
      throw UsageError("pixels on the device need a pipeline with Processor::Cuda");
    return viewOf(pixels);
  }

  /// Whether the back end can work on them where they are.
  bool canUse(const Pixels& pixels) {
    const Image view = reach(pixels);
    return view.memory == backend().memory() && suitsKernels(view, pixels.ownsPadding);
  }

  /// The result may be made in `destination`.
  void run(const Pixels& input, const ImageView& destination) {
    last = {};
    result = {};
    Image image = viewOf(input);
    copies = canUse(input) ? 0 : 1;
    if (copies > 0) {
      const Image own = backend().allocate(image.size(), image.type, image.channels);
      backend().copyPixels(own, std::exchange(image, own));
    }
    last = engine_.run(recipe, Source(image), {&wanted, 1},
                       {.blueFirst = input.channels == Channels::Bgr, .destination = destination});
    result = last.values[0].plain(backend());
    backend().finish();
  }

  void deliver(const Pixels& output) {
    const Image view = reach(output);
    if (!result) throw UsageError("there is no result: run the pipeline first");
    if (view.size() != result.size() || view.type != result.type ||
        view.channels != result.channels)
      throw UsageError(std::format("the output must be {} x {} pixels with {} channel(s) of {}",
                                   result.width, result.height, result.channels,
                                   nameOf(result.type)));
    if (view.data == result.data) return;
    backend().copyPixels(view, result);
    ++copies;
  }

  Recipe recipe;
  Port wanted;
  RunResult last;
  Image result;
  int copies = 0;

 private:
  Engine engine_;
};

Pipeline::Pipeline(const std::string& recipe, const PipelineOptions& options)
    : state_(std::make_unique<State>(recipe, options)) {}
Pipeline::Pipeline(Pipeline&& other) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&& other) noexcept = default;
Pipeline::~Pipeline() = default;

Pipeline& Pipeline::set(const std::string& parameter, double value) {
  return set(parameter, exactNumber(value));
}

Pipeline& Pipeline::set(const std::string& parameter, const std::string& value) {
  state_->recipe.set(std::format("{}={}", parameter, value));
  return *this;
}

Pipeline& Pipeline::want(const std::string& output) {
  state_->wanted = state_->recipe.portNamed(output);
  return *this;
}

Pixels Pipeline::run(const Pixels& input) {
  state_->run(input, {});
  const Image& made = state_->result;
  return {made.data,
          made.width,
          made.height,
          static_cast<std::size_t>(made.stride),
          static_cast<SampleType>(std::ranges::find(kStoredAs, made.type) - kStoredAs.begin()),
          made.channels == 1 ? Channels::Gray : input.channels,
          made.memory == Memory::Device,
          made.data != input.data || input.ownsPadding};
}

void Pipeline::run(const Pixels& input, const Pixels& output) {
  const Image view = viewOf(output);
  const bool inPlace = state_->canUse(output) && !overlap(view, viewOf(input));
  state_->run(input, inPlace ? view : Image());
  state_->deliver(output);
}

void Pipeline::copyResultTo(const Pixels& output) { state_->deliver(output); }

double Pipeline::value(const std::string& key) const {
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < state_->last.stages.size(); ++i) {
    const Stage& stage = state_->recipe.stages[i];
    if (!state_->last.stages[i]) continue;
    for (const ReportedFigure& figure : stage.type->figures) {
      if (keys.emplace_back(stage.nameOf(figure.key)) == key)
        return state_->last.stages[i]->figure(figure.key);
    }
  }
  if (keys.empty()) throw UsageError("there are no values: run a recipe that reports some");
  throwUnknown("value", key, {keys.begin(), keys.end()});
}

std::string Pipeline::objectsCsv() {
  if (state_->last.values.empty() || state_->last.values[0].kind != Kind::Labels)
    throw UsageError("there are no objects: run a recipe that finds some, such as count");
  return ObjectTable::csvHeader(false) +
         ObjectTable::of(state_->last.values[0], state_->backend(), {}).csvRows({});
}

int Pipeline::copies() const { return state_->copies; }

}  // namespace limen

#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/stage/parameter.hpp"
#include "core/stage/value.hpp"

namespace limen {

/// What a stage's body works with.
struct StageRun {
  Backend& backend;
  std::span<const Value* const> inputs;
  /// A bit for each output that is needed.
  unsigned wanted;
  StageResult& result;
  /// What the result should be, if the user has said. It is as large as the source.
  const Image& reference;
  /// Called once the back end has finished, when its reports can be read.
  std::function<void(StageResult&)> afterwards{};
  /// Called after that if advice is wanted, to add notices. It does not count as computing.
  std::function<void(StageResult&)> advise{};

  bool wants(int output) const { return (wanted >> output & 1U) != 0; }
  /// An input as a plain image, cropped as the first one is.
  Image image(int input = 0) const { return inputs[input]->under(*inputs[0], backend); }
  /// An input as uint8 that is set where the input is above 0.
  Image mask(int input = 0) const { return inputs[input]->asMask(backend); }
  void deliver(Image output) const { result.outputs[0].image = std::move(output); }
  template <class Detail>
  const Detail& detail(int input = 0) const {
    return std::get<Detail>(inputs[input]->detail);
  }
};

struct InputPort {
  std::string_view key;
  /// The first is the usual one.
  std::vector<Kind> kinds;
  /// For a further input that is not given: it reads the earliest image upstream, not the nearest.
  bool unprocessed = false;

  bool accepts(Kind kind) const { return std::ranges::contains(kinds, kind); }
};

/// Everything that has one number for each source pixel.
inline std::vector<Kind> anyGray() {
  return {Kind::Gray, Kind::Gradient, Kind::Signed, Kind::Direction, Kind::Ridges, Kind::Mask};
}

/// In the others, the foreground is whatever is above 0.
inline std::vector<Kind> anyMask() { return {Kind::Mask, Kind::Labels, Kind::Gray}; }

struct OutputPort {
  std::string_view key;
  Kind kind;
  std::string_view help;
  /// It is a mask if the first input is one.
  bool keepsMasks = false;
};

struct ReportedFigure {
  std::string_view key;
  std::string_view help;
};

/// A stage as the rest of Limen sees it. Forms, recipes, caching and the reference all derive from
/// this.
struct StageType {
  std::string_view name;
  std::string_view title;
  std::string_view help;
  std::vector<InputPort> inputs;
  std::vector<OutputPort> outputs;
  std::vector<ReportedFigure> figures{};
  /// Its output covers only a part of its input.
  bool crops = false;

  std::vector<Parameter> parameters{};
  void (*run)(std::span<const Setting>, StageRun&) = nullptr;
  /// Why settings that are each valid do not go together, or an empty string.
  std::string (*conflict)(std::span<const Setting>, std::string_view id) = nullptr;
  /// Adjusts the other settings after the one with this key was set.
  void (*follow)(std::span<Setting>, std::string_view key) = nullptr;
};

/// Every stage type, in the order of the reference.
std::span<const StageType* const> stageTypes();

/// Throws UsageError.
const StageType& stageTypeNamed(std::string_view name);

}  // namespace limen

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stage/declaration.hpp"

namespace limen {

/// The id of the image that a recipe is run on.
constexpr std::string_view kSourceId = "source";

/// One output of a stage, or the source.
struct Port {
  std::string stage{kSourceId};
  int output = 0;

  bool isSource() const { return stage == kSourceId; }
  bool operator==(const Port&) const = default;
};

struct Stage {
  std::string id;
  const StageType* type = nullptr;
  std::vector<Port> inputs;
  /// One for each of the type's parameters.
  std::vector<Setting> settings;
  /// What the user has named it, if anything.
  std::string label{};
  /// A bypassed stage hands its first input on.
  bool bypassed = false;

  /// With default settings, reading the source.
  static Stage of(const StageType& type, std::string id);

  std::string_view title() const { return label.empty() ? type->title : label; }
  /// Of one of its figures or outputs, such as "threshold.level".
  std::string nameOf(std::string_view key) const { return id + '.' + std::string(key); }
  /// Throws UsageError.
  std::size_t parameterIndex(std::string_view key) const;
  /// Sets one parameter, and any that follow from it.
  void set(std::size_t parameter, Setting setting);
  /// Its settings as the members of its type's struct, if that is the one named.
  template <class Struct>
  std::optional<Struct> as() const {
    if (type != typeOf<Struct>()) return std::nullopt;
    return Declaration<Struct>::get().bind(settings);
  }
  bool operator==(const Stage&) const = default;
};

/// A list of stages whose inputs name earlier outputs. It can branch, and cannot cycle.
struct Recipe {
  static constexpr std::size_t kMaxStages = 256;

  std::string name;
  std::vector<Stage> stages;
  /// What a run saves unless told otherwise, as `portsNamed` takes them. The first is shown first.
  std::vector<std::string> results;

  /// -1 for the source and for an unknown id.
  int indexOf(std::string_view id) const;
  const Stage* find(std::string_view id) const;
  /// Throws UsageError.
  Stage& stage(std::string_view id);
  const Stage& stage(std::string_view id) const;

  /// "source", "stage" or "stage.output". Throws UsageError.
  Port portNamed(std::string_view portName) const;
  /// The same for a list, in which a stage stands for all its outputs and "all" for every stage.
  std::vector<Port> portsNamed(const std::vector<std::string>& names) const;
  /// The source, if there are no stages.
  Port firstResult() const;
  std::string nameOf(const Port& port) const;

  /// Where the data at a port really comes from, past any bypassed stages.
  const Port& resolve(const Port& port) const;
  Kind kindOf(const Port& port) const;
  /// The port, its stage's first input, and so on back to the source.
  std::vector<Port> upstreamOf(const Port& port) const;
  /// The last crop upstream, or else the source.
  const Port& frameOf(const Port& port) const;
  /// What a further input reads unless told otherwise, given the stage's first.
  Port usualInput(const InputPort& input, const Port& first) const;

  /// Applies "stage.parameter=value". Throws UsageError.
  void set(std::string_view assignment);

  /// Why a stage could not run even if its inputs did, or an empty string.
  std::string ownProblemOf(const Stage& stage) const;
  /// For each stage, why it cannot run, or an empty string.
  std::vector<std::string> problems() const;
  /// Throws UsageError with the first problem.
  void check() const;

  bool operator==(const Recipe&) const = default;
};

}  // namespace limen

#pragma once

#include "core/batch/plan.hpp"

namespace limen {

struct InputFile {
  std::string path;
  /// What the names of its outputs start with, sub-folders included. No two inputs share an output,
  /// and no output is an input.
  std::string base{};
  /// For a folder that could not be listed.
  std::string error{};
};

/// The inputs of all shards, in order.
std::vector<InputFile> listInputs(const BatchPlan& plan, const std::function<bool()>& stopped);

/// Whether an input is a shard's. Other inputs, and where they all lie, make no difference.
bool belongsTo(const InputFile& file, Shard shard);

}  // namespace limen

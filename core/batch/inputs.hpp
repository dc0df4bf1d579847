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

/// Finds the reference of each input.
class References {
 public:
  explicit References(std::filesystem::path fileOrFolder) : root_(std::move(fileOrFolder)) {}

  /// In a folder, the image with the input's stem, or else the one whose name goes on from it, as
  /// "a_labels.png" does. Throws FileError.
  std::filesystem::path of(const InputFile& input);

 private:
  std::filesystem::path root_;
  std::filesystem::path listed_;
  std::vector<std::string> names_;
};

}  // namespace limen

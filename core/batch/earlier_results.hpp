#pragma once

#include "core/batch/inputs.hpp"
#include "core/errors.hpp"

namespace limen {

class WouldReplace : public UsageError {
 public:
  explicit WouldReplace(const std::filesystem::path& file);
};

/// Throws WouldReplace for a file that the same steps did not make.
void refuseToReplaceOthers(const BatchPlan& plan, std::span<const InputFile> files);

/// `stem`, or else the first numbered one, with which no file in the folder has any of these
/// endings.
std::filesystem::path unusedBase(const std::filesystem::path& folder, const std::string& stem,
                                 const std::vector<std::string>& endings);

}  // namespace limen

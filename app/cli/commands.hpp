#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/batch/batch.hpp"

// What each command does and prints. Results go to standard output, and messages to standard error.

namespace limen::cli {

enum ExitStatus { kAllDone = 0, kSomeFailed = 1, kWrongUsage = 2 };

ExitStatus run(const BatchJob& job, bool json);
ExitStatus info(const std::vector<std::filesystem::path>& files, bool json);
void stages(const std::string& type);
void recipes(const std::string& name, const std::vector<std::string>& settings);
void devices();

/// Throws UsageError.
Recipe recipeWith(const std::string& nameOrPath, const std::vector<std::string>& settings);

}  // namespace limen::cli

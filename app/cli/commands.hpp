#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/exit_status.hpp"
#include "core/batch/batch.hpp"

// What each command does and prints. Results go to standard output, and messages to standard error.

namespace limen::cli {

ExitStatus run(const BatchJob& job, bool json);
ExitStatus merge(const std::vector<std::filesystem::path>& folders,
                 const std::filesystem::path& into);
ExitStatus info(const std::vector<std::filesystem::path>& files, bool json);
void stages(const std::string& type);
void recipes(const std::string& name, const std::vector<std::string>& settings);
void devices();
/// Figures are painted with Qt, so this hands the process over to limen-studio.
[[noreturn]] void sheet(const Recipe& recipe, const std::filesystem::path& image,
                        const std::string& figure);

/// Throws UsageError.
Recipe recipeWith(const std::string& nameOrPath, const std::vector<std::string>& settings);

}  // namespace limen::cli

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/exit_status.hpp"
#include "core/batch/batch.hpp"
#include "core/export/program.hpp"

// What each command does and prints. Results go to standard output, and messages to standard error.

namespace limen::cli {

ExitStatus run(const BatchJob& job, bool json);
ExitStatus merge(const std::vector<std::filesystem::path>& folders,
                 const std::filesystem::path& into);
ExitStatus info(const std::vector<std::filesystem::path>& files, bool json);
void stages(const std::string& type);
void recipes(const std::string& name, const std::vector<std::string>& settings);
void devices();
/// `image` is empty, or the one whose values are frozen.
void exportProgram(const Recipe& recipe, const std::string& stage, Language language,
                   const std::filesystem::path& image);
/// `stage` is empty for the recipe's first result. Pages count from 1.
void explain(const Recipe& recipe, const std::string& stage, const std::filesystem::path& image,
             int page, Point pixel, bool json);
/// Figures are painted with Qt, so this hands the process over to limen-studio.
[[noreturn]] void sheet(const Recipe& recipe, const std::filesystem::path& image,
                        const std::string& figure);

/// Throws UsageError.
Recipe recipeWith(const std::string& nameOrPath, const std::vector<std::string>& settings);

}  // namespace limen::cli

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/files/image_file.hpp"
#include "core/files/write_image.hpp"
#include "core/recipe/recipe.hpp"

namespace limen {

enum class BackendChoice : std::uint8_t { Auto, Cpu, Cuda };

struct BatchJob {
  Recipe recipe;
  /// Files and folders.
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path folder;
  /// Empty for the recipe's own results.
  std::vector<std::string> save{};
  OutputFormat format = OutputFormat::Png;
  BackendChoice backend = BackendChoice::Auto;
  int threads = 0;
  int repeat = 1;
};

struct PageOutcome {
  std::filesystem::path input;
  /// If this is set, nothing below is.
  std::string error{};
  int page = 0;  ///< From 1.
  int pageCount = 0;
  PageInfo info{};
  Memory computedIn = Memory::Host;
  /// Keyed "stage.figure". NaN stands for none.
  std::vector<std::pair<std::string, double>> figures{};
  std::vector<std::filesystem::path> outputs{};
  std::vector<std::string> notices{};
  double computeMilliseconds = 0;
};

/// Runs a recipe on every page of every input, in order. An input that fails is reported and stops
/// nothing. Returns where the work was done, in words. Throws before it starts if nothing could
/// succeed.
std::string runBatch(const BatchJob& job, const std::function<void(const PageOutcome&)>& report);

}  // namespace limen

#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/files/image_file.hpp"
#include "core/files/write_image.hpp"
#include "core/recipe/recipe.hpp"

namespace limen {

enum class BackendChoice : std::uint8_t { Auto, Cpu, Cuda };

/// One of several shares of the inputs, counted from 1.
struct Shard {
  static constexpr int kMost = 100000;

  int number = 1;
  int count = 1;

  /// From "I/N". Throws UsageError.
  static Shard parse(std::string_view text);
  /// What the names of its tables and journal end in.
  std::string suffix() const;
};

struct BatchJob {
  Recipe recipe;
  /// Files and folders.
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path folder;
  /// Empty for the recipe's own results.
  std::vector<std::string> save{};
  OutputFormat format = OutputFormat::Png;
  /// "svg" and "geojson".
  std::vector<std::string> outlines{};
  /// What to score against: one file, or a folder with one for each input.
  std::filesystem::path reference{};
  /// Without that, the references of some inputs.
  std::map<std::filesystem::path, std::filesystem::path> referenceOf{};
  /// In place of the files' own.
  std::optional<PixelSize> pixelSize{};
  bool recursive = false;
  bool resume = false;
  bool overwrite = false;
  std::optional<Shard> shard{};
  BackendChoice backend = BackendChoice::Auto;
  int threads = 0;
  int repeat = 1;
};

/// What became of one page, or of an input that could not be opened.
struct PageOutcome {
  struct Number {
    std::string key;   ///< "stage.figure".
    double value = 0;  ///< NaN stands for none.
    std::string word;  ///< If it is a choice.
  };

  struct File {
    std::string name;  ///< Within the output folder.
    std::uint64_t bytes = 0;
  };

  std::string input;
  /// The input's place among those of all shards.
  std::uint64_t order = 0;
  /// Changes when the input does.
  std::uint64_t stamp = 0;
  int page = 0;  ///< From 1.
  int pageCount = 0;
  /// If this is set, nothing below is.
  std::string error{};
  PageInfo info{};
  std::vector<Number> figures{};
  std::vector<File> outputs{};
  std::vector<std::string> notices{};
  std::string objectRows{};
  /// Nothing if it was kept from an earlier run.
  std::optional<Memory> computedIn{};
  double computeMilliseconds = 0;
};

}  // namespace limen

#include "core/batch/output_names.hpp"

#include <algorithm>
#include <cctype>

namespace limen {
namespace {

namespace fs = std::filesystem;

/// Some file systems ignore case.
std::string folded(std::string name) {
  std::transform(name.begin(), name.end(), name.begin(),
                 [](unsigned char letter) { return std::tolower(letter); });
  return name;
}

}  // namespace

OutputNames::OutputNames(const fs::path& folder, const std::vector<fs::path>& inputs)
    : folder_(folder) {
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    ++inputsWithStem_[folded(input.stem().string())];
    // A link must survive, and so must the file that it leads to.
    for (const fs::path& place : {fs::absolute(input, ignored), fs::canonical(input, ignored)}) {
      if (fs::equivalent(place.parent_path(), folder, ignored))
        taken_.insert(folded(place.filename().string()));
    }
  }
}

void OutputNames::keepExistingFiles() {
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
    taken_.insert(folded(entry.path().filename().string()));
}

std::vector<fs::path> OutputNames::claim(const fs::path& input,
                                         const std::vector<std::string>& endings) {
  const std::string stem = input.stem().string();
  const std::string preferred =
      inputsWithStem_[folded(stem)] > 1 ? input.filename().string() : stem;
  std::string base = preferred;
  const auto isTaken = [&](const std::string& ending) {
    return taken_.contains(folded(base + ending));
  };
  for (int number = 2; std::any_of(endings.begin(), endings.end(), isTaken); ++number)
    base = preferred + "-" + std::to_string(number);
  std::vector<fs::path> paths;
  for (const std::string& ending : endings) {
    taken_.insert(folded(base + ending));
    paths.push_back(folder_ / (base + ending));
  }
  return paths;
}

}  // namespace limen

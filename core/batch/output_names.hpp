#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace limen {

/// Names outputs so that no two inputs share one, and none replaces an input.
class OutputNames {
 public:
  OutputNames(const std::filesystem::path& folder,
              const std::vector<std::filesystem::path>& inputs);

  /// Otherwise, earlier results are replaced.
  void keepExistingFiles();

  /// A path for each ending, such as ".edges.png". They start with the input's stem or, where that
  /// is taken, with its whole name or a numbered one.
  std::vector<std::filesystem::path> claim(const std::filesystem::path& input,
                                           const std::vector<std::string>& endings);

 private:
  std::filesystem::path folder_;
  std::map<std::string, int> inputsWithStem_;
  std::set<std::string> taken_;
};

}  // namespace limen

#pragma once

#include <filesystem>
#include <vector>

namespace limen {

/// Names in natural order, without hidden ones.
struct FolderContents {
  std::vector<std::string> images;
  std::vector<std::string> folders;
};

/// Throws FileError if it cannot be listed.
FolderContents contentsOf(const std::filesystem::path& folder);

std::string noImagesIn(const std::filesystem::path& folder);

/// Throws FileError if there are none, too.
std::vector<std::filesystem::path> imagesIn(const std::filesystem::path& folder);

}  // namespace limen

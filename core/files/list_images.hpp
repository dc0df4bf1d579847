#pragma once

#include <filesystem>
#include <vector>

namespace limen {

/// The images directly in a folder, in natural order, without hidden files.
/// Throws FileError if it cannot be listed or holds none.
std::vector<std::filesystem::path> imagesIn(const std::filesystem::path& folder);

}  // namespace limen

#include "core/files/list_images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/errors.hpp"
#include "core/files/formats.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// Sorts without regard to case, and with numbers by value: 2 before 10.
std::string naturalKey(const std::string& name) {
  std::string key;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789", i), name.size());
    if (end == i) {
      key += static_cast<char>(std::tolower(static_cast<unsigned char>(name[i++])));
    } else {
      const std::size_t first = std::min(name.find_first_not_of('0', i), end);
      key += fmt::format("{:03}{}", end - first, name.substr(first, end - first));
      i = end;
    }
  }
  return key;
}

}  // namespace

std::vector<fs::path> imagesIn(const fs::path& folder) {
  std::vector<std::pair<std::string, fs::path>> found;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    std::error_code ignored;
    if (!name.starts_with('.') && !entry.is_directory(ignored) && seemsToBeImage(entry.path()))
      found.emplace_back(naturalKey(name), entry.path());
  }
  if (error)
    throw FileError(
        fmt::format("cannot read the folder '{}': {}", folder.string(), error.message()));
  if (found.empty())
    throw FileError(fmt::format("the folder '{}' holds no images. Limen reads {}", folder.string(),
                                kFormatNames));
  std::sort(found.begin(), found.end());
  std::vector<fs::path> images;
  images.reserve(found.size());
  for (auto& [key, path] : found) images.push_back(std::move(path));
  return images;
}

}  // namespace limen

#include "core/files/list_images.hpp"

#include <algorithm>
#include <cctype>
#include <format>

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
      key += std::format("{:03}{}", end - first, name.substr(first, end - first));
      i = end;
    }
  }
  return key;
}

}  // namespace

FolderContents contentsOf(const fs::path& folder) {
  std::vector<std::pair<std::string, std::string>> images;
  std::vector<std::pair<std::string, std::string>> folders;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    std::error_code ignored;
    if (name.starts_with('.')) continue;
    const bool isFolder = entry.is_directory(ignored);
    if (isFolder || seemsToBeImage(entry.path()))
      (isFolder ? folders : images).emplace_back(naturalKey(name), name);
  }
  if (error)
    throw FileError(
        std::format("cannot read the folder '{}': {}", folder.string(), error.message()));
  const auto inOrder = [](auto& keyed) {
    std::sort(keyed.begin(), keyed.end());
    std::vector<std::string> names;
    names.reserve(keyed.size());
    for (auto& [key, name] : keyed) names.push_back(std::move(name));
    return names;
  };
  return {inOrder(images), inOrder(folders)};
}

std::string noImagesIn(const fs::path& folder) {
  return std::format("the folder '{}' holds no images. Limen reads {}", folder.string(),
                     kFormatNames);
}

std::vector<fs::path> imagesIn(const fs::path& folder) {
  std::vector<fs::path> images;
  for (const std::string& name : contentsOf(folder).images) images.push_back(folder / name);
  if (images.empty()) throw FileError(noImagesIn(folder));
  return images;
}

}  // namespace limen

#include "core/batch/references.hpp"

#include <algorithm>
#include <format>

#include "core/errors.hpp"
#include "core/files/list_images.hpp"

namespace limen {

namespace fs = std::filesystem;

fs::path References::of(const InputFile& input) {
  const fs::path path = input.path;
  if (const auto own = job_.referenceOf.find(path); own != job_.referenceOf.end())
    return own->second;
  std::error_code ignored;
  if (!fs::is_directory(job_.reference, ignored)) return job_.reference;

  const fs::path folder = job_.reference / fs::path(input.base).parent_path();
  const auto referencesOf = [&](const fs::path& image) {
    std::vector<std::string> names = references_.namedAfter(folder, image.stem().native());
    std::erase_if(names,
                  [&](const auto& name) { return equivalent(folder / name, image, ignored); });
    return names;
  };
  const std::string stem = path.stem();
  std::vector<std::string> found = referencesOf(path);
  for (const std::string& best : {stem, stem + "_labels"}) {
    const auto isWorse = [&](const fs::path& name) { return name.stem() != best; };
    if (std::ranges::all_of(found, isWorse)) continue;
    std::erase_if(found, isWorse);
    if (found.size() == 1) return folder / found.front();
  }
  const fs::path beside = absolute(path).parent_path();
  for (const fs::path other : inputs_.namedAfter(beside, stem)) {
    if (other.stem() == stem) continue;
    const std::vector<std::string> theirs = referencesOf(beside / other);
    // Inputs and references may share a folder, where only an input has one named after it.
    std::erase_if(found, [&](const std::string& name) {
      return !theirs.empty() && (name == other || std::ranges::contains(theirs, name));
    });
  }
  if (found.size() == 1) return folder / found.front();
  throw FileError(std::format(
      "cannot score '{}': the folder '{}' has {} named after it. Name one as {}.png or "
      "{}_labels.png",
      input.path, folder.string(), found.empty() ? "no reference" : "several images", stem, stem));
}

std::vector<std::string> References::Listing::namedAfter(const fs::path& folder,
                                                         std::string_view stem) {
  if (folder != folder_) {
    names_ = contentsOf(folder).images;
    std::ranges::sort(names_);
    folder_ = folder;
  }
  std::vector<std::string> found;
  for (auto name = std::ranges::lower_bound(names_, stem);
       name != names_.end() && name->starts_with(stem); ++name) {
    if (name->find_first_of("._- ", stem.size()) == stem.size()) found.push_back(*name);
  }
  return found;
}

}  // namespace limen

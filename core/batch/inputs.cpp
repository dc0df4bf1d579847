#include "core/batch/inputs.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/errors.hpp"
#include "core/files/formats.hpp"
#include "core/files/list_images.hpp"
#include "core/stable_hash.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such place.
fs::path realPath(const fs::path& path) {
  std::error_code ignored;
  return fs::canonical(path.empty() ? "." : path, ignored);
}

class InputWalk {
 public:
  InputWalk(const BatchPlan& plan, const std::function<bool()>& stopped)
      : plan_(plan), stopped_(stopped), output_(realPath(plan.job.folder)) {
    std::error_code ignored;
    const auto isFolder = [&](const fs::path& input) { return fs::is_directory(input, ignored); };
    const bool severalTrees =
        plan.job.recursive && std::ranges::count_if(plan.job.inputs, isFolder) > 1;
    for (const fs::path& input : plan.job.inputs) {
      isFolder(input) ? addTree(input, severalTrees ? realPath(input).filename() : "")
                      : addFile(input, realPath(input.parent_path()), {});
    }
  }

  /// So far a base is the input's whole name in its sub-folder.
  std::vector<InputFile> files;
  /// Those that would put an output in an input's place.
  std::unordered_set<std::string> forbiddenBases;

 private:
  void addTree(const fs::path& root, const fs::path& mirror) {
    const std::size_t before = files.size() + repeats_;
    besideResults_ = realPath(root) == output_;
    std::set<fs::path> visited{output_,
                               realPath(plan_.job.reference.empty() ? root : plan_.job.reference)};
    visited.insert(realPath(root));
    std::vector<std::pair<fs::path, fs::path>> waiting{{root, mirror}};
    bool hasFolders = false;
    while (!waiting.empty() && !stopped_()) {
      const auto [folder, mirrored] = waiting.back();
      waiting.pop_back();
      const std::vector<std::string> inner = addFolder(folder, mirrored);
      hasFolders = hasFolders || !inner.empty();
      const auto first = std::ssize(waiting);
      for (const std::string& name : inner) {
        if (plan_.job.recursive && visited.insert(realPath(folder / name)).second)
          waiting.emplace_back(folder / name, mirrored / name);
      }
      std::reverse(waiting.begin() + first, waiting.end());
    }
    if (files.size() + repeats_ > before) return;
    files.push_back(
        {root.string(),
         {},
         noImagesIn(root) +
             (hasFolders && !plan_.job.recursive ? ". For its sub-folders, add --recursive" : "")});
  }

  /// Returns the folders in it.
  std::vector<std::string> addFolder(const fs::path& folder, const fs::path& mirror) try {
    FolderContents contents = contentsOf(folder);
    const fs::path real = realPath(folder);
    for (const std::string& name : contents.images) {
      if (!besideResults_ || !isResult(folder / name)) addFile(folder / name, real, mirror);
    }
    return std::move(contents.folders);
  } catch (const FileError& error) {
    files.push_back({folder.string(), {}, error.what()});
    return {};
  }

  bool isResult(const fs::path& path) const try {
    return !plan_.basesOf(path.filename().string()).empty() && ImageFile(path).embeddedRecipe();
  } catch (const FileError&) {
    return false;
  }

  void addFile(const fs::path& path, const fs::path& realFolder, const fs::path& mirror) {
    const fs::path place = realFolder.empty() ? path : realFolder / path.filename();
    if (!seen_.insert(place.string()).second) {
      ++repeats_;
      return;
    }
    files.push_back({path.string(), (mirror / path.filename()).string()});
    // A link must survive, and so must the file that it leads to.
    protect(place);
    std::error_code ignored;
    if (fs::is_symlink(place, ignored)) protect(realPath(place));
  }

  void protect(const fs::path& place) {
    for (const std::string& base : plan_.basesOf(place.lexically_relative(output_).string()))
      forbiddenBases.insert(base);
  }

  const BatchPlan& plan_;
  const std::function<bool()>& stopped_;
  fs::path output_;
  bool besideResults_ = false;
  std::unordered_set<std::string> seen_;
  std::size_t repeats_ = 0;
};

std::string withoutExtension(const std::string& name) {
  return fs::path(name).replace_extension().string();
}

/// The stem or, where that is shared, the whole name, and then a numbered one.
void chooseBases(const BatchPlan& plan, std::vector<InputFile>& files,
                 std::unordered_set<std::string> taken) {
  std::unordered_map<std::string, int> withStem;
  for (const InputFile& file : files) ++withStem[lowerCase(withoutExtension(file.base))];
  // As "a.p001" would, beside a stack "a".
  const auto passesForAnother = [&](const std::string& base) {
    return std::ranges::any_of(plan.wanted, [&](const Port& port) {
      return std::ranges::any_of(
          plan.basesOf(plan.outputName(base, 0, port, ".png")), [&](const std::string& other) {
            return other != base && (withStem.contains(other) || taken.contains(other));
          });
    });
  };
  std::unordered_map<std::string, int> lastNumbers;
  for (InputFile& file : files) {
    const std::string stem = withoutExtension(file.base);
    const std::string preferred = withStem[lowerCase(stem)] > 1 ? file.base : stem;
    file.base = preferred;
    while (passesForAnother(lowerCase(file.base)) || !taken.insert(lowerCase(file.base)).second)
      file.base = std::format("{}-{}", preferred, ++lastNumbers[preferred] + 1);
  }
}

}  // namespace

std::vector<InputFile> listInputs(const BatchPlan& plan, const std::function<bool()>& stopped) {
  InputWalk walk(plan, stopped);
  chooseBases(plan, walk.files, std::move(walk.forbiddenBases));
  return std::move(walk.files);
}

bool belongsTo(const InputFile& file, Shard shard) {
  const fs::path name = fs::path(file.base).parent_path() / fs::path(file.path).filename();
  // Similar names differ little in the hash's own low bits.
  const std::uint64_t mixed = stableHash("........", stableHash(name.native())) >> 32;
  return std::cmp_equal(mixed % shard.count, shard.number - 1);
}

}  // namespace limen

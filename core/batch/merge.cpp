#include "core/batch/merge.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "core/batch/ledger.hpp"
#include "core/errors.hpp"
#include "core/files/whole_file.hpp"
#include "core/text.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

struct FoundShards {
  int count = 0;
  std::map<int, fs::path> journals;

  void add(const fs::path& path) {
    const std::string start = std::format("{}.shard-", kJournalName);
    std::string name = path.filename();
    const std::size_t of = name.find("-of-");
    if (!name.starts_with(start) || of == std::string::npos) return;
    const Shard shard = Shard::parse(name.replace(of, 4, "/").substr(start.size()));
    if (count != 0 && count != shard.count)
      throw UsageError(std::format(
          "there are shards of {} and of {}: delete the {}* files of the run that you do not want",
          count, shard.count, start));
    count = shard.count;
    const auto [known, isNew] = journals.emplace(shard.number, path);
    if (!isNew && !equivalent(known->second, path))
      throw UsageError(std::format("shard {} is in both '{}' and '{}': name one", shard.number,
                                   known->second.parent_path().string(),
                                   path.parent_path().string()));
  }
};

FoundShards shardsIn(const std::vector<fs::path>& folders) {
  FoundShards found;
  for (const fs::path& folder : folders) {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
      found.add(entry.path());
    if (error)
      throw FileError(
          std::format("cannot read the folder '{}': {}", folder.string(), error.message()));
  }
  if (found.count == 0)
    throw FileError("there are no shards to merge: name the output folders of runs with --shard");
  return found;
}

struct PlaceOfPage {
  std::uint64_t order;
  std::uint64_t offset;
  int shard;

  bool operator<(const PlaceOfPage& other) const {
    return std::pair(order, offset) < std::pair(other.order, other.offset);
  }
};

/// Such as "2,5-9", which sbatch's --array takes too.
std::string rangesOf(const std::vector<int>& numbers) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(last > first ? std::format("{}-{}", numbers[first], numbers[last])
                                  : std::to_string(numbers[first]));
  }
  return joined(ranges, ",");
}

}  // namespace

BatchSummary mergeShards(const std::vector<fs::path>& folders, const fs::path& into) {
  FoundShards shards = shardsIn(folders);
  std::optional<RunHeader> header;
  std::vector<PlaceOfPage> places;
  std::vector<int> missing;
  for (int number = 1; number <= shards.count; ++number) {
    JournalReader reader(shards.journals[number]);
    for (std::uint64_t start = reader.offset(); const auto outcome = reader.next();
         start = reader.offset())
      places.push_back({outcome->order, start, number});
    if (!reader.finished()) {
      missing.push_back(number);
    } else if (const auto before = std::exchange(header, reader.header());
               before && before != header) {
      throw UsageError(
          std::format("shard {} had another recipe, other options or other inputs than those "
                      "before it: run all with the same arguments",
                      number));
    }
  }
  if (!missing.empty() || !header)
    throw FileError(
        std::format("{} {} of {} {} missing or unfinished: run {} with --resume, and merge again",
                    missing.size() == 1 ? "shard" : "shards", rangesOf(missing), shards.count,
                    missing.size() == 1 ? "is" : "are", missing.size() == 1 ? "it" : "them"));

  prepareFolder(into);
  const FolderLock lock(into, false, [] { return false; });
  Ledger ledger(into, *header, {});
  BatchSummary summary{.remarks = ledger.remarks()};
  std::ranges::sort(places, std::less());
  for (const PlaceOfPage& place : places) {
    // There may be more shards than a process can have open.
    JournalReader reader(shards.journals[place.shard]);
    reader.seek(place.offset);
    const std::optional<PageOutcome> outcome = reader.next();
    if (!outcome)
      throw FileError(
          std::format("shard {} has started again: merge when it has ended", place.shard));
    ledger.add(*outcome);
    ++(outcome->error.empty() ? summary.done : summary.failed);
  }
  ledger.finish();
  return summary;
}

}  // namespace limen

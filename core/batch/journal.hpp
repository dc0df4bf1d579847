#pragma once

#include <fstream>
#include <unordered_map>

#include "core/batch/job.hpp"
#include "core/files/atomic_file.hpp"

namespace limen {

// A hidden file in the output folder, to which each page's outcome is added as it is done. Resuming
// and merging work from it.

/// What a run is, apart from its pages.
struct RunHeader {
  std::string recipeName;
  /// Hashes of the stages; of all that decides the outputs; and of the list of inputs.
  std::uint64_t stages = 0;
  std::uint64_t settings = 0;
  std::uint64_t inputs = 0;
  std::vector<std::string> figureKeys;
  bool hasObjects = false;
  bool namesAreAscii = true;

  bool operator==(const RunHeader&) const = default;
};

constexpr std::string_view kJournalName = ".limen-journal";

class JournalReader {
 public:
  explicit JournalReader(const std::filesystem::path& path);

  /// Nothing if the file is missing or is no journal.
  const std::optional<RunHeader>& header() const { return header_; }
  /// Nothing at the end, and at a record that was cut off.
  std::optional<PageOutcome> next();
  /// Whether `next` has come to the mark of a run that reached its end.
  bool finished() const { return finished_; }

  /// Where the next record starts.
  std::uint64_t offset() const { return offset_; }
  void seek(std::uint64_t offset);

 private:
  std::string nextRecord();

  std::ifstream file_;
  std::uint64_t size_ = 0;
  std::uint64_t offset_ = 0;
  std::optional<RunHeader> header_;
  bool finished_ = false;
};

/// Throws FileError.
class Journal {
 public:
  /// With `resume`, the pages of an earlier run with the same settings can be found in it.
  Journal(const std::filesystem::path& path, RunHeader header, bool resume);

  /// The latest outcome for a page before this run. It may be called while another thread adds.
  std::optional<PageOutcome> find(const std::string& input, int page);
  void add(const PageOutcome& outcome);
  /// Leaves this run's pages alone in it.
  void finish();

 private:
  std::filesystem::path path_;
  RunHeader header_;
  JournalReader earlier_;
  std::unordered_map<std::uint64_t, std::uint64_t> earlierOffsets_;
  /// Where this run's pages start, if there are others before them.
  std::uint64_t resumedAt_ = 0;
  Descriptor file_;
};

}  // namespace limen

#pragma once

#include "core/batch/journal.hpp"

namespace limen {

/// Waits until no other run writes in a folder, and keeps them out. Shards admit each other.
class FolderLock {
 public:
  FolderLock(const std::filesystem::path& folder, bool forShard,
             const std::function<bool()>& stopped);

 private:
  Descriptor folder_;
};

/// The journal and the tables of one run or shard. Throws FileError.
class Ledger {
 public:
  struct Options {
    std::optional<Shard> shard{};
    bool resume = false;
    /// Otherwise, the tables of a different recipe get other names.
    bool overwrite = false;
  };

  Ledger(const std::filesystem::path& folder, const RunHeader& header, const Options& options);

  Journal& journal() { return journal_; }
  /// A sentence for each table that got another name.
  const std::vector<std::string>& remarks() const { return remarks_; }
  void add(const PageOutcome& outcome);
  /// Only now do the tables appear.
  void finish();

 private:
  std::vector<std::string> figureKeys_;
  std::vector<std::string> remarks_;
  Journal journal_;
  AtomicFile summary_;
  std::optional<AtomicFile> objects_;
};

}  // namespace limen

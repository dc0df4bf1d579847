#pragma once

#include <functional>

#include "core/batch/job.hpp"

namespace limen {

struct Progress {
  double share = 0;
  /// Nothing until there is enough to go by.
  std::optional<double> secondsLeft{};

  /// Such as "3 min left".
  std::string timeLeft() const;
};

struct BatchSummary {
  int done = 0;
  int kept = 0;  ///< From an earlier run.
  int failed = 0;
  bool stopped = false;
  /// Where the work was done, in words.
  std::string where{};
  std::vector<std::string> remarks{};
};

using PageReporter = std::function<void(const PageOutcome&, Progress)>;

/// Runs a recipe on every page of every input, and reports each in order, on this thread. An input
/// that fails stops nothing. Once `stopped`, which any thread may ask, it ends without the tables.
/// Throws UsageError before it starts, and FileError if the folder cannot be written in.
BatchSummary runBatch(const BatchJob& job, const PageReporter& report,
                      const std::function<bool()>& stopped);

}  // namespace limen

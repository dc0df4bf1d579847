#pragma once

#include "core/batch/batch.hpp"

namespace limen {

/// Joins the shards in these folders into the tables that one run would give. Throws FileError,
/// naming them, if shards are missing or unfinished, and UsageError if they are of different runs.
BatchSummary mergeShards(const std::vector<std::filesystem::path>& folders,
                         const std::filesystem::path& into);

}  // namespace limen

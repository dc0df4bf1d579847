#include "core/batch/job.hpp"

#include <charconv>
#include <format>

#include "core/errors.hpp"

namespace limen {

Shard Shard::parse(std::string_view text) {
  Shard shard{0, 0};
  const char* end = std::to_address(text.end());
  const char* rest = std::from_chars(std::to_address(text.begin()), end, shard.number).ptr;
  if (rest != end && *rest == '/') rest = std::from_chars(rest + 1, end, shard.count).ptr;
  if (rest != end || shard.number < 1 || shard.number > shard.count || shard.count > kMost)
    throw UsageError(std::format(
        "'{}' is not a shard: write I/N, with I from 1 to N and N up to {}, such as 1/8", text,
        kMost));
  return shard;
}

std::string Shard::suffix() const { return std::format(".shard-{}-of-{}", number, count); }

}  // namespace limen

#include "core/errors.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <numeric>

#include "core/text.hpp"

namespace limen {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void throwUnknown(std::string_view what, std::string_view name,
                  const std::vector<std::string_view>& known) {
  constexpr std::size_t kLongestQuoted = 80;
  name = name.substr(0, kLongestQuoted);
  if (known.empty()) throw UsageError(std::format("unknown {} '{}': there are none", what, name));
  const std::string_view nearest = *std::ranges::min_element(
      known, [&](auto a, auto b) { return editDistance(name, a) < editDistance(name, b); });
  const bool close = editDistance(name, nearest) <= nearest.size() / 2;
  throw UsageError(std::format("unknown {} '{}'. {}Choose from: {}", what, name,
                               close ? std::format("Did you mean '{}'? ", nearest) : "",
                               joined(known, ", ")));
}

std::string describeCurrentException() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "there is not enough memory: close other programs, or use a smaller image";
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace limen

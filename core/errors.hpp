#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace limen {

/// A recipe, a setting or a request that is wrong whatever the image.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file that cannot be read or written.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reports a name that is not among `known`, with the nearest one and all of them.
/// `what` is the kind of name, such as "stage".
[[noreturn]] void throwUnknown(std::string_view what, std::string_view name,
                               const std::vector<std::string_view>& known);

/// The message of the exception in flight, in words that suit users.
std::string describeCurrentException();

}  // namespace limen

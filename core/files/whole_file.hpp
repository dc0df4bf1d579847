#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Each of these throws FileError, with a message that names the path.

namespace limen {

/// Up to `limit` bytes from the start of a regular file.
std::string readStart(const std::filesystem::path& path, std::size_t limit);

/// Afterwards the file is either complete or as it was.
void writeAtomically(const std::filesystem::path& path, std::string_view bytes);

/// Creates the folder if need be, and makes sure that files can be written in it.
void prepareFolder(const std::filesystem::path& folder);

}  // namespace limen

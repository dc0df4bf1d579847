#include "core/files/whole_file.hpp"

#include <fmt/core.h>
#include <glib.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <memory>

#include "core/errors.hpp"

namespace limen {

namespace fs = std::filesystem;

std::string readStart(const fs::path& path, std::size_t limit) {
  const auto fail = [&](std::string_view cause) {
    return FileError(fmt::format("cannot read '{}': {}", path.string(), cause));
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found)
    throw fail("there is no such file. Check the path");
  if (error) throw fail(error.message());
  if (!fs::is_regular_file(status))
    throw fail(fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw fail(fmt::format("{}. Check its permissions", g_strerror(errno)));
  std::string bytes(std::min<std::size_t>(limit, fs::file_size(path, error)), '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(file.gcount());
  return bytes;
}

void writeAtomically(const fs::path& path, std::string_view bytes) {
  constexpr auto kFlags = static_cast<GFileSetContentsFlags>(G_FILE_SET_CONTENTS_CONSISTENT |
                                                             G_FILE_SET_CONTENTS_ONLY_EXISTING);
  GError* failure = nullptr;
  if (g_file_set_contents_full(path.c_str(), bytes.data(), static_cast<gssize>(bytes.size()),
                               kFlags, 0666, &failure) != 0)
    return;
  const std::unique_ptr<GError, decltype(&g_error_free)> owner(failure, g_error_free);
  const std::string_view message = failure->message;
  // What comes before the cause names a temporary file.
  throw FileError(fmt::format(
      "cannot write '{}'{}. {}", path.string(),
      message.substr(std::min(message.rfind(':'), message.size())),
      failure->code == G_FILE_ERROR_NOSPC ? "Free some space" : "Choose another name or folder"));
}

void prepareFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error)
    throw FileError(fmt::format("cannot write in the folder '{}': {}. Choose another folder",
                                folder.string(), error.message()));
}

}  // namespace limen

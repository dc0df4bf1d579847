#include "core/files/whole_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <format>
#include <fstream>
#include <memory>

#include "core/errors.hpp"
#include "core/files/atomic_file.hpp"

namespace limen {

namespace fs = std::filesystem;

std::string readStart(const fs::path& path, std::size_t limit) {
  const auto fail = [&](std::string_view cause) {
    return FileError(std::format("cannot read '{}': {}", path.string(), cause));
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found)
    throw fail("there is no such file. Check the path");
  if (error) throw fail(error.message());
  if (!fs::is_regular_file(status))
    throw fail(fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw fail(std::format("{}. Check its permissions", std::generic_category().message(errno)));
  std::string bytes(std::min<std::size_t>(limit, fs::file_size(path, error)), '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(file.gcount());
  return bytes;
}

void writeAtomically(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  AtomicFile file(path);
  file.write(bytes);
  file.commit(fs::exists(path, ignored));
}

void prepareFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0)
    error.assign(errno, std::generic_category());
  if (error)
    throw FileError(std::format("cannot write in the folder '{}': {}. Choose another folder",
                                folder.string(), error.message()));
}

}  // namespace limen

#include "core/files/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <format>
#include <utility>

#include "core/errors.hpp"
#include "core/stable_hash.hpp"

namespace limen {
namespace {

/// Whatever a killed program left under this name goes.
int createAfresh(const std::filesystem::path& path) {
  unlink(path.c_str());
  return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

}  // namespace

Descriptor::~Descriptor() { close(); }

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(number_, bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

void throwCannotWrite(const std::filesystem::path& path) {
  const int cause = errno;
  throw FileError(std::format(
      "cannot write '{}': {}. {}", path.string(), std::generic_category().message(cause),
      cause == ENOSPC || cause == EDQUOT ? "Free some space" : "Choose another name or folder"));
}

std::filesystem::path partialPathOf(const std::filesystem::path& path) {
  return path.parent_path() /
         std::format(".limen-{:016x}.part", stableHash(path.filename().native()));
}

AtomicFile::AtomicFile(const std::filesystem::path& path)
    : path_(path), partial_(partialPathOf(path)), file_(createAfresh(partial_)) {
  if (file_.number() < 0) throwCannotWrite(path_);
}

AtomicFile::~AtomicFile() {
  if (!partial_.empty()) unlink(partial_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (!file_.write(bytes)) throwCannotWrite(path_);
}

void AtomicFile::commit(bool durably) {
  if ((durably && fsync(file_.number()) != 0) || !file_.close() ||
      std::rename(partial_.c_str(), path_.c_str()) != 0)
    throwCannotWrite(path_);
  partial_.clear();
}

}  // namespace limen

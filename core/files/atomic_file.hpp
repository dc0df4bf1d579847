#pragma once

#include <filesystem>
#include <string_view>

namespace limen {

/// An open file that closes itself.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int number() const { return number_; }
  /// These two return false on failure, and leave the cause in errno.
  bool write(std::string_view bytes) const;
  bool close();

 private:
  int number_;
};

/// Throws FileError, with the cause that is in errno.
[[noreturn]] void throwCannotWrite(const std::filesystem::path& path);

/// The hidden name beside `path` that it is written under.
std::filesystem::path partialPathOf(const std::filesystem::path& path);

/// A file that is written under a hidden name, and takes its own only when it is whole. Throws
/// FileError.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return file_.number(); }
  void write(std::string_view bytes);
  /// `durably` waits for the disk, for what could not be made again after a power cut.
  void commit(bool durably = false);

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_;
  Descriptor file_;
};

}  // namespace limen

#pragma once

#include <filesystem>
#include <memory>
#include <string>

struct tiff;

namespace limen {

/// An open libtiff file whose errors are kept, not printed.
class TiffHandle {
 public:
  /// For reading.
  explicit TiffHandle(const std::filesystem::path& path);
  /// For writing. The descriptor stays the caller's.
  TiffHandle(int descriptor, bool big);
  TiffHandle(const TiffHandle&) = delete;
  TiffHandle& operator=(const TiffHandle&) = delete;

  /// Null if it could not be opened.
  tiff* get() const { return file_.get(); }
  const std::string& error() const { return error_; }

 private:
  std::string error_;
  std::unique_ptr<tiff, void (*)(tiff*)> file_;
};

}  // namespace limen

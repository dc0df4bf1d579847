#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files/calibration.hpp"
#include "core/files/tiff_description.hpp"
#include "core/files/vips.hpp"

struct tiff;

namespace limen {

/// What libvips misses in a TIFF: which directories are pages, packed, float64 and old JPEG
/// samples, ImageJ's conventions, and which extra channels are alpha. Throws FileError with a bare
/// cause.
class ScientificTiff {
 public:
  struct Page {
    int directory = 0;
    /// Its samples must come from `readSamples`, not from libvips.
    bool raw = false;
    /// Channels to keep, of those stored: the colours, and alpha if that comes next.
    int usedChannels = 1;
    int channels = 1;
    /// To subtract from every sample.
    double offset = 0;
    std::optional<PixelSize> pixelSize;
  };

  explicit ScientificTiff(const std::filesystem::path& path);
  ScientificTiff(const ScientificTiff&) = delete;
  ScientificTiff& operator=(const ScientificTiff&) = delete;

  int pageCount() const;
  const std::string& description() const { return description_; }
  Page page(int index);
  /// With `headerOnly`, a black image of the right size and type.
  vips::VImage readSamples(int index, bool headerOnly);

 private:
  struct Directory {
    int number;
    std::uint64_t offset;
  };

  struct Close {
    void operator()(tiff* file) const;
  };

  void select(int index);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string error_;
  std::unique_ptr<tiff, Close> file_;
  std::string description_;
  std::optional<ImageJDescription> imageJ_;
  std::optional<PixelSize> omeSize_;
  std::vector<Directory> directories_;
  /// ImageJ writes very large stacks as one directory with all the pages after it.
  bool oneDirectoryStack_ = false;
};

}  // namespace limen

#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files/calibration.hpp"
#include "core/files/tiff_description.hpp"
#include "core/files/tiff_handle.hpp"
#include "core/files/vips.hpp"
#include "kernels/image.hpp"

namespace limen {

/// What libvips misses in a TIFF: which directories are pages, packed, planar, half, double and old
/// JPEG samples, ImageJ's conventions, and which extra channels are alpha. Throws FileError with a
/// bare cause.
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
    /// Set if its samples need no change, so that `readPlain` can put them straight in place.
    std::optional<ImageView> plain;
  };

  explicit ScientificTiff(const std::filesystem::path& path);
  ScientificTiff(const ScientificTiff&) = delete;
  ScientificTiff& operator=(const ScientificTiff&) = delete;

  int pageCount() const;
  const std::string& description() const { return description_; }
  Position positionOf(int index) const { return described_.positionOf(index); }
  Page page(int index);
  void readPlain(int index, const Image& into);
  /// With `headerOnly`, a black image of the right size and type.
  vips::VImage readSamples(int index, bool headerOnly);

 private:
  struct Directory {
    int number;
    std::uint64_t offset;
  };

  void listDirectories();
  void select(int index);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  TiffHandle file_;
  std::string description_;
  TiffDescription described_;
  std::vector<Directory> directories_;
  /// ImageJ writes very large stacks as one directory with all the pages after it.
  bool oneDirectoryStack_ = false;
};

}  // namespace limen

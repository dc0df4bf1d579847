#pragma once

#include <filesystem>
#include <vector>

#include "kernels/image.hpp"

namespace limen {

struct GifFrame {
  /// 8-bit RGB on the host, of one size for all frames.
  Image picture;
  int milliseconds;
};

/// An animation that loops. Atomically. Throws FileError.
void writeGif(const std::filesystem::path& path, const std::vector<GifFrame>& frames);

}  // namespace limen

#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/files/calibration.hpp"
#include "core/files/position.hpp"
#include "kernels/image.hpp"

namespace limen {

struct PageInfo {
  Size size;
  PixelType type = PixelType::U8;
  int channels = 1;
  std::optional<PixelSize> pixelSize;
  std::vector<std::string> notices;
  Position position{};
};

struct Page {
  PageInfo info;
  Image image;
};

/// An image file, read as a correct viewer shows it and with its numbers untouched.
/// Everything here throws FileError, with a message that names the file and the cause.
class ImageFile {
 public:
  explicit ImageFile(const std::filesystem::path& path);
  ~ImageFile();

  int pageCount() const;
  Position positionOf(int page) const;
  /// From the header alone. Pages count from 0.
  PageInfo info(int page);
  /// `allocate` gives the host memory for the pixels, once their number is known.
  Page read(int page,
            const std::function<Image(Size, PixelType, int channels)>& allocate = Image::onHost);
  /// The JSON of the recipe that made this file, if Limen wrote it.
  std::optional<std::string> embeddedRecipe();

 private:
  class Decoder;

  std::filesystem::path path_;
  std::unique_ptr<Decoder> decoder_;
};

/// A reference with one page serves every page of a stack.
Image readReference(const std::filesystem::path& path, int page);

}  // namespace limen

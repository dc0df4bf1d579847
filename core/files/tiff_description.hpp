#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/files/calibration.hpp"
#include "core/files/position.hpp"

namespace limen {

/// What ImageJ and OME put in a TIFF's ImageDescription.
class TiffDescription {
 public:
  TiffDescription() = default;
  /// `fileName` tells this file's pages from those of the others in an OME set.
  TiffDescription(std::string_view text, std::string_view fileName);

  bool fromImageJ = false;
  int images = 1;
  std::string unit;
  /// Signed 16-bit pixels are stored with this much added.
  double offset = 0;

  Position positionOf(int page) const;
  std::optional<PixelSize> omePixelSizeOf(int page) const;

 private:
  class OmeReader;

  struct Series {
    /// C, Z and T, from the one that changes fastest.
    std::string order = "CZT";
    int channels = 1;
    int slices = 1;
    int frames = 1;
    std::vector<std::string> channelNames{};
    std::optional<PixelSize> pixelSize{};

    int sizeAlong(char axis) const;
    /// Up to the most pages that a file can have.
    int planes() const;
  };

  /// Pages in a row that hold planes in a row.
  struct Span {
    std::size_t series;
    int firstPage;
    int firstPlane;
    int count;
  };

  void readImageJ(std::string_view text);
  const Span* spanOf(int page) const;

  std::vector<Series> series_;
  std::vector<Span> spans_;  // By first page.
};

}  // namespace limen

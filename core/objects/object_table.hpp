#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files/calibration.hpp"
#include "core/objects/measures.hpp"

namespace limen {

/// The objects of one label image, measured and ready to show or save.
struct ObjectTable {
  ObjectRuns runs;
  std::vector<Measures> inPixels;
  /// Empty without a pixel size that is a length.
  std::vector<Measures> inMicrometres;

  static ObjectTable of(const Value& labels, Backend& backend,
                        const std::optional<PixelSize>& pixelSize);

  std::size_t size() const { return inPixels.size(); }
  /// The index of the object that holds a pixel of the source.
  std::optional<std::size_t> objectAt(Point pixel) const;
  /// Shapes are judged in real proportions, where those are known.
  double valueOf(std::size_t object, const Measurement& measurement, bool physical) const;

  /// The columns are the same for every image, so that any number can share one file.
  static std::string csvHeader(bool placed = true);
  /// `start` holds the fields of `csvPlace`, and the stage.
  std::string csvRows(std::string_view start) const;
  std::string svg(Size image) const;
  std::string geoJson() const;
};

}  // namespace limen

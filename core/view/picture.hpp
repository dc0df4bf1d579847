#pragma once

#include <optional>
#include <vector>

#include "core/stage/value.hpp"

namespace limen {

struct Range {
  double low = 0;
  double high = 0;

  bool operator==(const Range&) const = default;
};

/// How the user wants a picture shown. What is not set follows from the picture.
struct Display {
  std::optional<ColourMap> map;
  std::optional<Range> contrast;

  bool operator==(const Display&) const = default;
};

/// Where the source lies on the screen.
struct Placement {
  double left = 0;  ///< Of the source's corner, in screen pixels.
  double top = 0;
  double zoom = 1;  ///< Screen pixels for each source pixel.
};

/// A value made ready for viewing. One thread at a time may use it.
class Picture {
 public:
  /// `extent` is the size of the source.
  Picture(Value value, Size extent, Backend& backend);

  const Value& value() const { return value_; }
  Size extent() const { return extent_; }
  /// The part of the source that it covers.
  Rect frame() const;
  /// The values that suit the two ends of the colour map.
  Range range() const { return range_; }
  /// A tighter one, which lets a few pixels saturate.
  Range stretchedRange(Backend& backend) const;
  ColourMap usualMap() const;

  /// The part of `clip` that the picture covers, in its colours.
  Pane pane(Backend& backend, Rect clip, Placement placement, const Display& display = {});
  /// Tints a pane, with the same placement, where this picture is within `values`.
  void mark(Backend& backend, Pane& pane, Placement placement, Range values, Colour tint);

  /// All of it, as Colours on the host.
  Image render(Backend& backend, double zoom, const Display& display = {});

 private:
  Reduction reduction() const;
  Rect areaIn(Rect clip, Placement placement) const;
  Layer layer(Backend& backend, Placement placement);

  Value value_;
  Size extent_;
  Range range_;
  /// The image, then halves of it as they are needed. So a frame costs the same for any size.
  std::vector<Image> levels_;
};

/// Rounded up.
Size zoomed(Size extent, double zoom);
/// The zoom at which all of an image fits a box.
double zoomToFit(Size extent, Size box);

}  // namespace limen

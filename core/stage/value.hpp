#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernels/backend.hpp"

namespace limen {

/// What flows along a wire. It decides which stages fit, and how the pixels are shown.
enum class Kind : std::uint8_t {
  Source,
  Gray,
  Gradient,
  Signed,
  Direction,
  Ridges,
  Mask,
  Levels,
  Labels,
  Page,
  Agreement,
  Fates
};

std::string_view nameOf(Kind kind);

/// One output of a stage, in a back end's memory.
struct Value {
  Kind kind = Kind::Gray;
  Image image;
  /// The exact form that the next stage works from.
  std::variant<std::monostate, Gradient, Magnitudes, Objects> detail{};
  /// How many source pixels wide each of its pixels is.
  int cell = 1;
  /// Where in the source it starts.
  Point origin{};
  /// For labels, the image whose values their objects are measured in.
  Image intensities{};
  /// For a colour source, that it is stored as OpenCV does.
  bool blueFirst = false;

  /// Whether `image` holds the squares of what users see.
  bool squared() const;
  Reading reading() const { return {image, squared(), cell, origin}; }
  /// The numbers that users see, as uint8, uint16 or float32; labels stay as they are.
  Image plain(Backend& backend) const;
  /// The same, but only where `part` lies, which must be within it.
  Image under(const Value& part, Backend& backend) const;
  /// As uint8 that is set where the value is above 0.
  Image asMask(Backend& backend) const;
};

/// A number that a stage reports, such as the level it chose. NaN stands for "none".
struct Figure {
  std::string_view key;
  double value;
  /// Set where the figure is a choice, whose index is the value.
  std::string_view word{};
};

/// A change to the recipe that may cure what a notice reports.
struct Fix {
  std::string_view label;
  /// The type of the stage that it concerns: the notice's own, or one upstream.
  std::string_view at;
  /// A type of stage to put before the earliest of those, or else a "parameter=value" to set in
  /// the nearest.
  std::string_view insert{};
  std::string_view setting{};
};

struct Notice {
  std::string text;
  std::vector<Fix> fixes{};
};

/// NaN if it is not there.
double figureIn(const std::vector<Figure>& figures, std::string_view key);

struct StageResult {
  /// Outputs that nothing asked for may be left empty.
  std::vector<Value> outputs;
  std::vector<Figure> figures;
  std::vector<Notice> notices;
  /// Whether the notices include those that take a closer look.
  bool advised = false;
  /// Only where the stage ran by itself and was timed.
  std::optional<double> milliseconds;

  double figure(std::string_view key) const { return figureIn(figures, key); }
};

}  // namespace limen

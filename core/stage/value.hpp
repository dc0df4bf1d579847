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
  Labels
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

  /// Whether `image` holds the squares of what users see.
  bool squared() const;
  Reading reading() const { return {image, squared(), cell}; }
  /// The numbers that users see, as uint8, uint16 or float32; labels stay as they are.
  Image plain(Backend& backend) const;
};

/// A number that a stage reports, such as the level it chose. NaN stands for "none".
struct Figure {
  std::string_view key;
  double value;
};

/// NaN if it is not there.
double figureIn(const std::vector<Figure>& figures, std::string_view key);

struct StageResult {
  /// Outputs that nothing asked for may be left empty.
  std::vector<Value> outputs;
  std::vector<Figure> figures;
  std::vector<std::string> notices;
  /// Only where the stage ran by itself and was timed.
  std::optional<double> milliseconds;

  double figure(std::string_view key) const { return figureIn(figures, key); }
};

}  // namespace limen

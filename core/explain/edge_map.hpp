#pragma once

#include "core/engine/engine.hpp"

namespace limen {

enum class Fate : std::uint8_t { BelowLow, Suppressed, Dropped, Rescued, Strong };
constexpr int kFateCount = 5;

/// Such as "below-low".
std::string_view nameOf(Fate fate);

/// What an edges stage read and wrote, on the host. Places count from its own corner, and strengths
/// are in the units of its thresholds.
class EdgeMap {
 public:
  /// The ridges above the low threshold that hang together.
  struct Chain {
    double peak = 0;
    /// A shortest way to a strong pixel, if there is one.
    std::vector<Point> path{};
  };

  EdgeMap(Engine& engine, const Recipe& recipe, const Source& source, const Stage& edges);

  Size size() const { return mask_.size(); }
  Point origin() const { return origin_; }
  Thresholds thresholds() const { return thresholds_; }
  double strengthAt(Point pixel) const;
  bool isRidge(Point pixel) const { return ridges_.at(pixel.x, pixel.y) > 0; }
  Fate fateOf(Point pixel) const;
  /// Of pixels in a row.
  void findFates(Point first, std::span<Fate> fates) const;
  /// For a pixel that is dropped, rescued or strong.
  Chain chainFrom(Point pixel) const;

  template <class Visit>
  void forNeighbours(Point pixel, Visit visit) const {
    for (int y = std::max(pixel.y - 1, 0); y < std::min(pixel.y + 2, mask_.height); ++y) {
      for (int x = std::max(pixel.x - 1, 0); x < std::min(pixel.x + 2, mask_.width); ++x)
        visit(Point{x, y});
    }
  }

 private:
  Image magnitudes_;
  Image ridges_;
  Image mask_;
  Point origin_;
  Sobel sobel_;
  Thresholds thresholds_;
};

}  // namespace limen

#pragma once

#include <array>

#include "core/explain/edge_map.hpp"

namespace limen {

/// Hysteresis taken apart: every pixel's fate, and the waves in which weak ones were rescued.
class Flood {
 public:
  using Counts = std::array<std::int64_t, kFateCount>;

  /// The chains with this peak or a higher one have this many pixels.
  struct Peak {
    double strength;
    std::int64_t pixels;
  };

  explicit Flood(const EdgeMap& edges);

  Thresholds thresholds() const { return thresholds_; }
  /// Wave 0 is the strong pixels, and each later one the weak pixels beside it.
  int lastWave() const { return static_cast<int>(rescuedBy_.size()) - 1; }
  /// Pixels that wait for a later wave count as dropped.
  Counts countsAfter(int wave) const;
  /// On the host. The pixels of any wave but the first and last are marked as its front.
  Value mapAfter(int wave) const;

  /// From the highest down.
  const std::vector<Peak>& peaks() const { return peaks_; }
  /// The number of edge pixels with another high threshold, and the same low one.
  std::int64_t edgesAbove(double high) const;

 private:
  void spread(const EdgeMap& edges, std::vector<Point> strong);
  void findPeaks(const EdgeMap& edges, const std::vector<Point>& candidates);

  Thresholds thresholds_;
  Point origin_;
  Image fates_;
  Counts counts_{};
  std::vector<Point> rescued_;
  /// How many of them there are after each wave.
  std::vector<std::size_t> rescuedBy_{0};
  std::vector<Peak> peaks_;
};

}  // namespace limen

#include "core/explain/flood.hpp"

#include <cstring>

namespace limen {
namespace {

Image copyOfMap(const Image& map) {
  Image copy = Image::onHost(map.size(), map.type);
  std::memcpy(copy.data, map.data, map.bytes());
  return copy;
}

Fate& fateIn(const Image& map, Point pixel) { return map.row<Fate>(pixel.y)[pixel.x]; }

}  // namespace

Flood::Flood(const EdgeMap& edges)
    : thresholds_(edges.thresholds()),
      origin_(edges.origin()),
      fates_(Image::onHost(edges.size(), PixelType::U8)) {
  std::vector<Point> candidates;
  std::vector<Point> strong;
  for (int y = 0; y < fates_.height; ++y) {
    const std::span row(fates_.row<Fate>(y), fates_.width);
    edges.findFates({0, y}, row);
    for (int x = 0; x < fates_.width; ++x) {
      ++counts_[static_cast<std::size_t>(row[x])];
      if (row[x] < Fate::Dropped) continue;
      candidates.push_back({x, y});
      if (row[x] == Fate::Strong) strong.push_back({x, y});
    }
  }
  spread(edges, std::move(strong));
  findPeaks(edges, candidates);
}

void Flood::spread(const EdgeMap& edges, std::vector<Point> strong) {
  const Image waiting = copyOfMap(fates_);
  for (std::vector<Point> front = std::move(strong);;) {
    for (const Point pixel : front) {
      edges.forNeighbours(pixel, [&](Point near) {
        if (std::exchange(fateIn(waiting, near), Fate::BelowLow) == Fate::Rescued)
          rescued_.push_back(near);
      });
    }
    front.assign(rescued_.begin() + static_cast<std::ptrdiff_t>(rescuedBy_.back()), rescued_.end());
    if (front.empty()) return;
    rescuedBy_.push_back(rescued_.size());
  }
}

void Flood::findPeaks(const EdgeMap& edges, const std::vector<Point>& candidates) {
  const Image unseen = copyOfMap(fates_);
  std::vector<Point> chain;
  const auto take = [&](Point pixel) {
    if (std::exchange(fateIn(unseen, pixel), Fate::BelowLow) >= Fate::Dropped)
      chain.push_back(pixel);
  };
  for (const Point start : candidates) {
    chain.clear();
    take(start);
    double peak = 0;
    for (std::size_t done = 0; done < chain.size();) {
      const Point pixel = chain[done++];
      peak = std::max(peak, edges.strengthAt(pixel));
      edges.forNeighbours(pixel, take);
    }
    if (!chain.empty()) peaks_.push_back({peak, std::ssize(chain)});
  }
  std::ranges::sort(peaks_, std::greater(), &Peak::strength);
  for (std::size_t i = 1; i < peaks_.size(); ++i) peaks_[i].pixels += peaks_[i - 1].pixels;
}

Flood::Counts Flood::countsAfter(int wave) const {
  const auto waiting = static_cast<std::int64_t>(rescued_.size() - rescuedBy_.at(wave));
  Counts counts = counts_;
  counts[static_cast<std::size_t>(Fate::Dropped)] += waiting;
  counts[static_cast<std::size_t>(Fate::Rescued)] -= waiting;
  return counts;
}

Value Flood::mapAfter(int wave) const {
  if (wave == lastWave()) return {.kind = Kind::Fates, .image = fates_, .origin = origin_};
  const Image map = copyOfMap(fates_);
  for (std::size_t i = rescuedBy_.at(std::max(wave - 1, 0)); i < rescued_.size(); ++i)
    fateIn(map, rescued_[i]) = i < rescuedBy_[wave] ? Fate{kFateCount} : Fate::Dropped;
  return {.kind = Kind::Fates, .image = map, .origin = origin_};
}

std::int64_t Flood::edgesAbove(double high) const {
  const auto end = std::ranges::partition_point(
      peaks_, [high](const Peak& peak) { return peak.strength > high; });
  return end == peaks_.begin() ? 0 : std::prev(end)->pixels;
}

}  // namespace limen

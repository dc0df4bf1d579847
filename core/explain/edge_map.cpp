#include "core/explain/edge_map.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace limen {

std::string_view nameOf(Fate fate) {
  constexpr std::array kNames{"below-low", "suppressed", "dropped", "rescued", "strong"};
  return kNames.at(static_cast<std::size_t>(fate));
}

EdgeMap::EdgeMap(Engine& engine, const Recipe& recipe, const Source& source, const Stage& edges) {
  const Port& thin = recipe.resolve(edges.inputs.front());
  const std::array ports{recipe.stage(thin.stage).inputs.front(), thin, Port{edges.id}};
  const RunResult run = engine.run(recipe, source, ports);
  magnitudes_ = engine.backend().download(run.values[0].image);
  ridges_ = engine.backend().download(run.values[1].image);
  mask_ = engine.backend().download(run.values[2].image);
  origin_ = run.values[2].origin;
  sobel_ = std::get<Magnitudes>(run.values[1].detail).sobel;
  const StageResult& result = *run.stages[recipe.indexOf(edges.id)];
  thresholds_ = {result.figure("low"), result.figure("high")};
}

double EdgeMap::strengthAt(Point pixel) const {
  const double stored = magnitudes_.at(pixel.x, pixel.y);
  return (sobel_.squared() ? std::sqrt(stored) : stored) / sobel_.scale();
}

Fate EdgeMap::fateOf(Point pixel) const {
  Fate fate{};
  findFates(pixel, {&fate, 1});
  return fate;
}

void EdgeMap::findFates(Point first, std::span<Fate> fates) const {
  const auto over = [&]<class Magnitude>(Magnitude) {
    const auto low = magnitudeCut<Magnitude>(thresholds_.low, sobel_);
    const auto high = magnitudeCut<Magnitude>(thresholds_.high, sobel_);
    const Magnitude* magnitudes = magnitudes_.row<Magnitude>(first.y) + first.x;
    const Magnitude* ridges = ridges_.row<Magnitude>(first.y) + first.x;
    const std::uint8_t* mask = mask_.row<std::uint8_t>(first.y) + first.x;
    Fate* out = fates.data();
    // A fate is the number of tests that a pixel passes.
    for (std::size_t i = 0, count = fates.size(); i < count; ++i) {
      out[i] = static_cast<Fate>(int{magnitudes[i] > low} + int{ridges[i] > low} +
                                 int{mask[i] != 0} + int{ridges[i] > high});
    }
  };
  magnitudes_.type == PixelType::I32 ? over(std::int32_t{}) : over(double{});
}

EdgeMap::Chain EdgeMap::chainFrom(Point pixel) const {
  const auto keyOf = [this](Point at) { return std::int64_t{at.y} * mask_.width + at.x; };
  // Each with the index of the pixel that it was reached from.
  std::vector<std::pair<Point, std::size_t>> reached{{pixel, 0}};
  std::unordered_set<std::int64_t> seen{keyOf(pixel)};
  Chain chain;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Point here = reached[i].first;
    chain.peak = std::max(chain.peak, strengthAt(here));
    if (chain.path.empty() && fateOf(here) == Fate::Strong) {
      for (std::size_t back = i; back > 0; back = reached[back].second)
        chain.path.push_back(reached[back].first);
      chain.path.push_back(pixel);
      std::ranges::reverse(chain.path);
    }
    forNeighbours(here, [&](Point near) {
      if (fateOf(near) >= Fate::Dropped && seen.insert(keyOf(near)).second)
        reached.emplace_back(near, i);
    });
  }
  return chain;
}

}  // namespace limen

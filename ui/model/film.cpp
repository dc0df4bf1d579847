#include "ui/model/film.hpp"

#include <algorithm>

#include <ranges>

#include "core/stages/threshold.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {
namespace {

std::vector<double> levelsToSweep(const Distribution& distribution) {
  constexpr std::size_t kMostSteps = 128;
  const std::vector<std::uint64_t>& counts = distribution.counts;
  const auto occupied = [](std::uint64_t count) { return count > 0; };
  const std::size_t first = std::ranges::find_if(counts, occupied) - counts.begin();
  const std::size_t end =
      counts.rend() - std::ranges::find_if(std::views::reverse(counts), occupied);
  std::vector<double> levels;
  for (std::size_t bin = first; bin < end; bin += ceilDiv(end - first, kMostSteps))
    levels.push_back(distribution.valueOf(bin));
  levels.push_back(distribution.otsuLevel.value_or(distribution.first));
  return levels;
}

}  // namespace

const Stage* Film::subjectOf(const Recipe& recipe, const Port& selected, Act act) {
  const auto fits = [act](const Stage& stage) {
    return !stage.bypassed && stage.type->name == (act == Act::Otsu ? "threshold" : "edges");
  };
  if (const Stage* chosen = recipe.find(selected.stage); chosen != nullptr && fits(*chosen))
    return chosen;
  const auto first = std::ranges::find_if(recipe.stages, fits);
  return first == recipe.stages.end() ? nullptr : &*first;
}

std::shared_ptr<const Film> Film::of(Engine& engine, const Source& source, const Shot& shot,
                                     std::shared_ptr<const Film> earlier) {
  const Recipe& recipe = *shot.recipe;
  const Stage& stage = recipe.stage(shot.port.stage);
  Film film{resultKeys(recipe, source.id())[recipe.indexOf(stage.id)]};
  if (earlier && earlier->key == film.key) return earlier;
  if (shot.act == Act::Otsu) {
    const Image gray = engine.run(recipe, source, stage.inputs).values[0].plain(engine.backend());
    film.distribution = Distribution::of({Kind::Gray, gray}, engine.backend());
    film.levels = levelsToSweep(film.distribution);
  } else {
    film.flood.emplace(EdgeMap(engine, recipe, source, stage));
  }
  return std::make_shared<const Film>(std::move(film));
}

Value Film::valueOf(const Shot& shot, Engine& engine, const Source& source) const {
  if (flood) {
    Value map = flood->mapAfter(frameOf(shot));
    map.image = engine.backend().upload(map.image);
    return map;
  }
  Recipe tried = *shot.recipe;
  Stage& threshold = tried.stage(shot.port.stage);
  threshold.set(threshold.parameterIndex("level"), levels.at(frameOf(shot)));
  // Left to itself, the foreground would change sides half way.
  if (threshold.as<stages::Threshold>().value_or(stages::Threshold{}).foreground ==
      stages::Side::Auto)
    tried.set(threshold.id + ".foreground=bright");
  return engine.run(tried, source, {&shot.port, 1}, {.keep = false}).values[0];
}

QString Film::titleOf(const Shot& shot) const {
  const int frame = frameOf(shot);
  if (shot.act == Act::Fates) return tr("The fate of every pixel");
  if (flood)
    return frame == 0 ? tr("Hysteresis starts from the strong pixels")
                      : tr("Hysteresis, wave %1 of %2").arg(frame).arg(lastFrame());
  return (frame == lastFrame() ? tr("Otsu's level, %1, parts the classes best")
                               : tr("Trying the level %1"))
      .arg(numberText(levels.at(frame)));
}

}  // namespace limen::ui

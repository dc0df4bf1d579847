#include "ui/model/census.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/analysis/levels.hpp"
#include "ui/model/results.hpp"

namespace limen::ui {

std::optional<Port> labelsFor(const Recipe& recipe, const Port& selected) {
  std::vector<Port> ports = recipe.portsNamed({"all"});
  ports.push_back(selected);
  const auto found = std::ranges::find_last_if(ports, [&](const Port& port) {
    return recipe.kindOf(port) == Kind::Labels && problemAt(recipe, port).empty();
  });
  return found.empty() ? std::nullopt : std::optional(recipe.resolve(found.front()));
}

ResultKey keyOf(const Recipe& recipe, const Port& port) {
  const int index = recipe.indexOf(recipe.resolve(port).stage);
  return index < 0 ? 0 : resultKeys(recipe, 0)[index];
}

std::optional<CountCurve::Subject> CountCurve::Subject::of(
    const Recipe& recipe, const Port& labels,
    const std::function<std::vector<Figure>(const std::string&)>& figuresOf) {
  for (const Port& port : recipe.upstreamOf(labels)) {
    if (port.isSource() || recipe.stage(port.stage).type->name != "threshold") continue;
    Subject subject{recipe, labels, port.stage};
    subject.recipe.set(port.stage + ".level=0");
    for (const Figure& figure : figuresOf(port.stage)) {
      if (!figure.word.empty())
        subject.recipe.set(std::format("{}.{}={}", port.stage, figure.key, figure.word));
    }
    return subject;
  }
  return std::nullopt;
}

std::optional<CountCurve> computeCountCurve(Engine& engine, const Source& source,
                                            const CountCurve::Subject& subject,
                                            const std::function<bool()>& interrupted) {
  Recipe recipe = subject.recipe;
  Stage& threshold = recipe.stage(subject.threshold);
  const Image gray = engine.run(recipe, source, threshold.inputs).values[0].plain(engine.backend());
  const Histogram histogram = engine.backend().histogram(gray);
  CountCurve curve{
      subject.threshold, {quantileOf(histogram, 0.001), quantileOf(histogram, 0.9999)}, {}};
  // Each level is a run of the rest of the recipe, so a large image gets fewer.
  constexpr std::int64_t kPixelsInAll = 200000000;
  const auto levels =
      static_cast<int>(std::clamp<std::int64_t>(kPixelsInAll / gray.pixels(), 10, 40));
  for (int i = 0; i <= levels && curve.range.low < curve.range.high; ++i) {
    if (interrupted()) return std::nullopt;
    double level = std::lerp(curve.range.low, curve.range.high, 1.0 * i / levels);
    if (gray.type != PixelType::F32) level = std::round(level);
    if (!curve.points.empty() && level == curve.points.back().first) continue;
    threshold.set(threshold.parameterIndex("level"), level);
    const RunResult run = engine.run(recipe, source, {&subject.labels, 1}, {.keep = false});
    curve.points.emplace_back(level, std::get<Objects>(run.values[0].detail).count);
  }
  return curve;
}

}  // namespace limen::ui

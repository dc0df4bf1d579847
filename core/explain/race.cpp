#include "core/explain/race.hpp"

#include "core/analysis/samples.hpp"

namespace limen {
namespace {

Race::Runner timed(Engine& engine, const Recipe& recipe, const Source& source,
                   std::vector<Image>& results) {
  constexpr double kEnoughMilliseconds = 300;
  const std::vector<Port> wanted = recipe.portsNamed(recipe.results);
  for (const Value& value : engine.run(recipe, source, wanted).values)
    results.push_back(engine.backend().download(value.image));
  std::vector<double> times;
  for (double total = 0; times.size() < 99 && total < kEnoughMilliseconds;)
    total += times.emplace_back(engine.run(recipe, source, wanted).milliseconds);
  return {engine.backend().description(), medianOf(times)};
}

}  // namespace

Race Race::of(const Recipe& recipe, const Source& source) {
  Engine cpu(makeCpuBackend());
  std::vector<Image> onCpu;
  Race race{timed(cpu, recipe, source, onCpu)};
  race.whyNoGpu = whyNoCuda().value_or("");
  if (!race.whyNoGpu.empty()) return race;
  Engine gpu(makeCudaBackend());
  std::vector<Image> onGpu;
  race.gpu = timed(gpu, recipe, source, onGpu);
  for (std::size_t i = 0; i < onCpu.size(); ++i)
    race.differingPixels += cpu.backend().difference({onCpu[i]}, {onGpu[i]}, onCpu[i].size()).count;
  return race;
}

}  // namespace limen

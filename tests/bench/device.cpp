#include "tests/bench/device.hpp"

#include <tbb/info.h>
#include <format>
#include <print>
#include <set>

#include "tests/bench/timing.hpp"
#include "tests/support/images.hpp"

namespace limen::bench {

std::vector<Device> Device::all(const std::string& python) {
  std::vector<Device> found;
  if (const auto reason = whyNoCuda()) {
    std::println("No GPU rows: {}.", *reason);
  } else {
    found.push_back({"GPU", 0, Engine(makeCudaBackend())});
    if (auto peer = npp()) found.back().peers.push_back(std::move(peer));
    std::println("GPU: {}{}.", found.back().engine.backend().description(),
                 found.back().peers.empty() ? "; this build lacks NPP" : "");
  }
  std::println("CPU: {}.", makeCpuBackend()->description());
  for (const int threads : std::set{1, tbb::info::default_concurrency()}) {
    found.push_back({std::format("CPU x{}", threads), threads, Engine(makeCpuBackend(threads))});
    found.back().peers.push_back(linkedOpenCv(threads));
    if (!python.empty()) found.back().peers.push_back(pythonOpenCv(python, threads));
  }
  return found;
}

std::vector<Image> Device::copiesOf(const Image& input) {
  std::vector<Image> copies{engine.backend().upload(input)};
  while (copies.size() * input.bytes() < kBeyondCaches)
    copies.push_back(engine.backend().upload(testing::imageOf(testing::matOf(input))));
  return copies;
}

double Device::milliseconds(const Recipe& recipe, std::span<const Image> copies) {
  std::vector<Source> sources;
  // Only a score looks at the reference.
  for (const Image& copy : copies) sources.emplace_back(copy, copy);
  const std::vector<Port> wanted{recipe.firstResult()};
  return medianMilliseconds(
      [&](std::size_t i) { engine.run(recipe, sources[i % sources.size()], wanted); });
}

std::pair<double, std::string> Device::fastestPeer(const Task& task,
                                                   std::span<const Image> copies) const {
  std::pair<double, std::string> fastest{kNaN, ""};
  for (const auto& peer : peers) {
    const double time = peer->milliseconds(task, copies);
    if (time < fastest.first || (std::isnan(fastest.first) && !std::isnan(time)))
      fastest = {time, peer->name()};
  }
  return fastest;
}

double Device::floorMilliseconds(std::size_t bytes) const {
  return threads > 0 ? cpuFloorMilliseconds(bytes, threads) : gpuFloorMilliseconds(bytes);
}

bool Device::isChosen(const QRegularExpression& only, const std::string& work, Size size) const {
  const std::string title = std::format("{} {} {}x{}", name, work, size.width, size.height);
  return only.match(QString::fromStdString(title)).hasMatch();
}

std::string duration(double milliseconds) {
  if (std::isnan(milliseconds)) return "";
  return milliseconds < 1 ? std::format("{:.1f} µs", 1000 * milliseconds)
                          : std::format("{:.2f} ms", milliseconds);
}

std::string factor(double ratio) { return std::isnan(ratio) ? "" : std::format("{:.2f}x", ratio); }

}  // namespace limen::bench

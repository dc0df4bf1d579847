#pragma once

#include <QRegularExpression>
#include <map>

#include "core/engine/engine.hpp"
#include "tests/bench/peer.hpp"

namespace limen::bench {

/// A back end, and the peers that run on the same hardware.
struct Device {
  std::string name;
  int threads;  ///< 0 for the GPU.
  Engine engine;
  std::vector<std::unique_ptr<Peer>> peers{};
  std::map<Chain, double> baselinePerPixel{};

  /// The GPU if there is one, and the CPU with one thread and with all. Prints what they are.
  static std::vector<Device> all(const std::string& python);

  /// Enough to exceed the caches.
  std::vector<Image> copiesOf(const Image& input);
  double milliseconds(const Recipe& recipe, std::span<const Image> copies);
  /// The time and name of the fastest, or NaN.
  std::pair<double, std::string> fastestPeer(const Task& task, std::span<const Image> copies) const;
  double floorMilliseconds(std::size_t bytes) const;
  bool isChosen(const QRegularExpression& only, const std::string& work, Size size) const;
};

/// These are empty for NaN.
std::string duration(double milliseconds);
std::string factor(double ratio);

}  // namespace limen::bench

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "kernels/image.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen::bench {

enum class Chain : std::uint8_t { Edges, Otsu, Labels, Stage };

/// What Limen and each peer are asked to compute.
struct Task {
  Chain chain = Chain::Edges;
  double sigma = 1.4;  ///< 0 for no blur.
  int window = 5;
  int aperture = 3;
  bool l2 = true;
  double low = 50;
  double high = 100;
  /// For a single stage, the name by which the peers know it.
  std::string call{};
};

/// Another library, with its best settings and its buffers allocated beforehand.
class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  /// Of the library that was last timed.
  virtual std::string name() const = 0;
  /// The median time, taking the copies of the input in turn. NaN if it has no such call.
  virtual double milliseconds(const Task& task, std::span<const Image> copies) = 0;
};

std::unique_ptr<Peer> linkedOpenCv(int threads);
/// The OpenCV in a Python environment; the one on PyPI has IPP.
std::unique_ptr<Peer> pythonOpenCv(const std::string& python, int threads);
/// Null in a build without NPP.
std::unique_ptr<Peer> npp();

/// The time that it takes just to read or write this many bytes, beyond the caches.
double cpuFloorMilliseconds(std::size_t bytes, int threads);
double gpuFloorMilliseconds(std::size_t bytes);

/// Inputs rotate through at least this much memory.
constexpr std::size_t kBeyondCaches = std::size_t{160} << 20;

}  // namespace limen::bench

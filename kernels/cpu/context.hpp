#pragma once

#include "kernels/buffer_pool.hpp"
#include "kernels/cpu/workers.hpp"
#include "kernels/loops/team.hpp"

namespace limen::cpu {

/// What the back end lends to an algorithm: its threads, and memory for scratch.
struct Context {
  static constexpr int kBlock = kBlockPixels;
  /// For loops that keep several values for each pixel.
  static constexpr int kWideBlock = kBlockPixels;

  Workers& workers;
  BufferPool& pool;

  template <class Body>
  void forEach(Size size, const Body& body) const {
    workers.forEach(size, body);
  }
};

template <class Body>
void inOneTeam(Context /*context*/, std::int64_t /*work*/, const Body& body) {
  loops::Solo team;
  body(team);
}

template <class Body>
void inTeams(Context context, int count, const Body& body) {
  context.workers.forRanges(count, 1, [&](int first, int end) {
    const loops::Solo team;
    typename Body::Scratch scratch;
    vectorised([&] {
      for (int i = first; i < end; ++i) body(team, scratch, i);
    });
  });
}

}  // namespace limen::cpu

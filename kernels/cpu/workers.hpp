#pragma once

#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>

#include "kernels/image.hpp"

namespace limen::cpu {

/// Whole rows of an image, which one thread works through.
struct Strip {
  int index;
  int first;
  int end;
};

/// The threads of one CPU back end.
class Workers {
 public:
  static constexpr int kSpan = 1024;

  explicit Workers(int threads);

  int threads() const { return threads_; }

  /// One for each thread, or fewer where waking a thread would cost more than it saves.
  int stripCount(Size size) const;
  Strip strip(Size size, int index) const;
  void forStrips(Size size, const std::function<void(Strip)>& body);
  /// Calls `body(first, end)` on parts of [0, count), balancing the load.
  void forRanges(int count, int grain, const std::function<void(int, int)>& body);

  template <class Body>
  void forEach(Size size, const Body& body) {
    constexpr int kCallsPerTask = 1024;
    forRanges(size.height, std::clamp(kCallsPerTask / size.width, 1, 16), [&](int first, int end) {
      // A copy that stores to pixels cannot alias, so that its fields stay in registers.
      const Body local = body;
      for (int y = first; y < end; ++y) {
        for (int x = 0; x < size.width; ++x) local(x, y);
      }
    });
  }

 private:
  int threads_;
  tbb::task_arena arena_;
};

}  // namespace limen::cpu

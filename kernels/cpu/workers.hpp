#pragma once

#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <functional>

#include "kernels/cpu/vectorised.hpp"
#include "kernels/image.hpp"

namespace limen::cpu {

/// Whole rows of an image, which one thread works through.
struct Strip {
  int index;
  int first;
  int end;

  bool claim(int y) const { return y < end; }
};

/// Rows that one thread works down, while idle threads may take over the lower ones.
class alignas(64) Stretch {
 public:
  int first = 0;

  void reset(int from, int end);
  /// Whether the next row, `y`, is still this thread's.
  bool claim(int y);
  int unclaimed() const;
  /// Moves the lower half of the unclaimed rows to `idle`, unless there are too few.
  bool giveHalfTo(Stretch& idle);

 private:
  struct alignas(8) Rows {
    int next = 0;
    int end = 0;
  };

  std::atomic<Rows> rows_{Rows{}};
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
  /// Starts as `forStrips` does, but a slow core does not hold up the others.
  void forStretches(Size size, const std::function<void(Stretch&)>& body);
  /// Calls `body(first, end)` on parts of [0, count), balancing the load.
  void forRanges(int count, int grain, const std::function<void(int, int)>& body);

  template <class Body>
  void forEach(Size size, const Body& body) {
    constexpr int kCallsPerTask = 1024;
    const auto over = [&](Rect part) {
      vectorised([&] {
        // A copy that stores to pixels cannot alias, so that its fields stay in registers.
        const Body local = body;
        for (int y = part.y, bottom = part.y + part.height; y < bottom; ++y) {
          for (int x = part.x, right = part.x + part.width; x < right; ++x) local(x, y);
        }
      });
    };
    if (size.height == 1)
      return forRanges(size.width, kCallsPerTask,
                       [&](int first, int end) { over({first, 0, end - first, 1}); });
    forRanges(size.height, std::clamp(kCallsPerTask / size.width, 1, 16),
              [&](int first, int end) { over({0, first, size.width, end - first}); });
  }

 private:
  int threads_;
  tbb::task_arena arena_;
};

}  // namespace limen::cpu

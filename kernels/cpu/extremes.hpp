#pragma once

#include <algorithm>
#include <utility>

#include "kernels/cpu/context.hpp"
#include "kernels/cpu/row_ring.hpp"
#include "kernels/loops/windows.hpp"

namespace limen::cpu {

/// The greatest of a window, by van Herk's method down the columns and by doubling along the rows.
template <class T>
class MovingMax {
 public:
  MovingMax(BufferPool& pool, const loops::MaxWindow& job)
      : job_(job), rows_(pool, 2, job.in.width + 4 * job.radius + 2 * kBlockPixels) {}

  /// All windows of these rows hold the row `top + radius`. Each adds some above it, which wait in
  /// the output, and some below.
  void run(int top, int end) const {
    const int width = job_.in.width;
    const int radius = job_.radius;
    const auto flip = static_cast<T>(job_.flip);
    const auto rowAt = [&](int y) { return job_.in.row<T>(replicate(y, job_.in.height)); };
    const auto raise = [&](T* to, const T* held, int y) {
      forLanes(width, [&, other = rowAt(y)](auto x) { to[x] = greater(held[x], other[x] ^ flip); });
    };
    if (radius == 1) {
      // Three rows are quicker to compare outright.
      for (int y = top; y < end; ++y) {
        forLanes(width,
                 [&, to = middle(), a = rowAt(y - 1), b = rowAt(y), c = rowAt(y + 1)](auto x) {
                   to[x] = greater(a[x] ^ flip, greater(b[x] ^ flip, c[x] ^ flip));
                 });
        across(out(y));
      }
      return;
    }
    T* below = rows_[1];
    std::fill_n(below, width, 0);
    const T* held = below;
    const int firstOfCore = std::max(end - 1 - radius, 0);
    for (int y = std::min(top + radius, job_.in.height - 1); y >= firstOfCore; --y)
      raise(out(end - 1), std::exchange(held, out(end - 1)), y);
    for (int y = end - 2; y >= top; --y) raise(out(y), out(y + 1), y - radius);
    for (int y = top; y < end; ++y) {
      forLanes(width, [&, to = middle(), above = out(y), entering = rowAt(y + radius)](auto x) {
        below[x] = greater(below[x], entering[x] ^ flip);
        to[x] = greater(above[x], below[x]);
      });
      across(out(y));
    }
  }

 private:
  static T greater(T a, T b) { return a < b ? b : a; }
  T* out(int y) const { return job_.out.row<T>(y); }
  T* middle() const { return rows_[0] + roundUp(job_.radius, kBlockPixels); }

  /// Each step doubles the width that the line's entries stand for.
  void across(T* to) const {
    const int width = job_.in.width;
    const int side = 2 * job_.radius + 1;
    T* line = rows_[0];
    std::fill(line, middle(), 0);
    std::fill_n(middle() + width, job_.radius, 0);
    const int length = static_cast<int>(middle() - line) + width + job_.radius;
    int span = 1;
    for (; 3 * span < side; span *= 2)
      forLanes(length, [&](auto x) { line[x] = greater(line[x], line[x + span]); });
    const T* left = middle() - job_.radius;
    forLanes(width, [&, flip = static_cast<T>(job_.flip), centre = left + (side - span) / 2,
                     right = left + side - span](auto x) {
      to[x] = greater(left[x], greater(centre[x], right[x])) ^ flip;
    });
  }

  loops::MaxWindow job_;
  RowRing<T> rows_;
};

template <class T>
void maxWindow(Context context, T /*pixel*/, const loops::MaxWindow& job) {
  const int side = 2 * job.radius + 1;
  context.workers.forStrips(job.in.size(), [&](Strip strip) {
    const MovingMax<T> window(context.pool, job);
    vectorised([&] {
      for (int top = strip.first; top < strip.end; top += side)
        window.run(top, std::min(top + side, strip.end));
    });
  });
}

}  // namespace limen::cpu

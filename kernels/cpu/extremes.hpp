#pragma once

#include <algorithm>
#include <utility>

#include "kernels/cpu/context.hpp"
#include "kernels/cpu/row_extremes.hpp"
#include "kernels/loops/windows.hpp"

namespace limen::cpu {

/// The greatest of a window, by van Herk's method down the columns, and then along the rows.
template <class T>
class MovingMax {
 public:
  MovingMax(BufferPool& pool, const loops::MaxWindow& job)
      : job_(job),
        below_(pool, 1, job.in.width),
        across_(pool, job.in.width, job.radius, static_cast<T>(job.flip)) {}

  /// All windows of these rows hold the row `top + radius`. Each adds some above it, which wait in
  /// the output, and some below.
  void run(int top, int end) const {
    const int width = job_.in.width;
    const int radius = job_.radius;
    const auto key = [job = job_](T pixel) { return job.keysOf<T>(pixel); };
    const auto rowAt = [&](int y) { return job_.in.row<T>(replicate(y, job_.in.height)); };
    const auto raise = [&](int row, const T* held, int y) {
      forLanes(
          width,
          [&, to = out(row), other = rowAt(y)](auto x) { to[x] = greater(held[x], key(other[x])); },
          rowAt(y - 1), out(row - 1));
    };
    if (radius == 1) {
      // Three rows are quicker to compare outright.
      for (int y = top; y < end; ++y) {
        forLanes(
            width,
            [&, to = across_.pixels(), a = rowAt(y - 1), b = rowAt(y), c = rowAt(y + 1)](auto x) {
              to[x] = greater(key(a[x]), greater(key(b[x]), key(c[x])));
            },
            rowAt(y + 2), out(y));
        finish(out(y));
      }
      return;
    }
    T* below = below_[0];
    std::fill_n(below, width, 0);
    const T* held = below;
    const int firstOfCore = std::max(end - 1 - radius, 0);
    for (int y = std::min(top + radius, job_.in.height - 1); y >= firstOfCore; --y)
      raise(end - 1, std::exchange(held, out(end - 1)), y);
    for (int y = end - 2; y >= top; --y) raise(y, out(y + 1), y - radius);
    for (int y = top; y < end; ++y) {
      forLanes(
          width,
          [&, to = across_.pixels(), above = out(y), entering = rowAt(y + radius)](auto x) {
            below[x] = greater(below[x], key(entering[x]));
            to[x] = greater(above[x], below[x]);
          },
          rowAt(y + radius + 1), out(y + 1));
      finish(out(y));
    }
  }

 private:
  void finish(T* row) const {
    across_.into(row);
    if constexpr (sizeof(T) == 4)
      forLanes(job_.in.width, [row, job = job_](auto x) { row[x] = job.pixelsOf<T>(row[x]); });
  }

  T* out(int y) const { return job_.out.row<T>(replicate(y, job_.out.height)); }

  loops::MaxWindow job_;
  RowRing<T> below_;
  RowMax<T> across_;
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

#pragma once

#include <algorithm>

#include "kernels/cpu/context.hpp"
#include "kernels/cpu/row_ring.hpp"
#include "kernels/loops/windows.hpp"

namespace limen::cpu {

/// The sums of a window that moves down a strip.
template <class T, class Sum, class Rule>
class SlidingWindow {
 public:
  SlidingWindow(BufferPool& pool, const ImageView& image, int radius)
      : image_(image),
        radius_(radius),
        rows_(pool, 4, image.width + 2 * radius + 2 * kBlockPixels) {
    for (int row = 0; row < 4; ++row) std::fill_n(rows_[row], image.width, 0);
  }

  void add(int y) {
    forLanes(image_.width, [sums = rows_[0], squares = rows_[1], pixels = rowAt(y)](auto x) {
      sums[x] += pixels[x];
      if constexpr (Rule::kSquares) squares[x] += Sum{pixels[x]} * pixels[x];
    });
  }

  void moveTo(int y) {
    forLanes(image_.width, [sums = rows_[0], squares = rows_[1], entering = rowAt(y + radius_),
                            leaving = rowAt(y - radius_ - 1)](auto x) {
      const Sum change = Sum{entering[x]} - leaving[x];
      sums[x] += change;
      if constexpr (Rule::kSquares) squares[x] += change * (Sum{entering[x]} + leaving[x]);
    });
  }

  void apply(const Rule rule, int y, Rule::Out* out) {
    const Sum* sums = totalsOf(0);
    const Sum* squares = Rule::kSquares ? totalsOf(1) : nullptr;
    const int side = 2 * radius_ + 1;
    forLanes(image_.width, [&, pixels = rowAt(y)](auto x) {
      out[x] = rule(pixels[x], Sum(sums[x + side] - sums[x]),
                    Sum(Rule::kSquares ? squares[x + side] - squares[x] : 0), side * side);
    });
  }

 private:
  const T* rowAt(int y) const { return image_.row<T>(replicate(y, image_.height)); }

  /// Running totals along the row, with its ends repeated, from the column before the first window.
  const Sum* totalsOf(int plane) const {
    const Sum* columns = rows_[plane];
    Sum* totals = rows_[2 + plane] + roundUp(radius_ + 1, kBlockPixels);
    const auto repeat = [](Sum* to, int count, Sum start, Sum column) {
      for (int i = 0; i < count; ++i) to[i] = start + i * column;
    };
    const int last = image_.width - 1;
    repeat(totals - radius_ - 1, radius_ + 1, 0, columns[0]);
    std::get<TotalsRow<Sum>>(simdRows().totals)(columns, image_.width, totals[-1], totals);
    repeat(totals + last, image_.paddedWidth() + radius_ - last, totals[last], columns[last]);
    return totals - radius_ - 1;
  }

  ImageView image_;
  int radius_;
  RowRing<Sum> rows_;
};

template <class T, class Sum, class Rule>
void slideWindow(Context context, T /*pixel*/, Sum /*sum*/, const ImageView& image, int radius,
                 Rule rule, const ImageView& out) {
  context.workers.forStrips(image.size(), [&](Strip strip) {
    SlidingWindow<T, Sum, Rule> window(context.pool, image, radius);
    vectorised([&] {
      for (int y = strip.first - radius - 1; y < strip.first + radius; ++y) window.add(y);
      for (int y = strip.first; y < strip.end; ++y) {
        window.moveTo(y);
        window.apply(rule, y, out.row<typename Rule::Out>(y));
      }
    });
  });
}

}  // namespace limen::cpu

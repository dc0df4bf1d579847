#pragma once

#include <utility>

#include "kernels/cpu/context.hpp"
#include "kernels/cpu/row_ring.hpp"
#include "kernels/loops/windows.hpp"

namespace limen::cpu {

/// The sums of a window that moves down a strip.
template <class T, class Sum, class Rule>
class SlidingWindow {
 public:
  SlidingWindow(BufferPool& pool, const ImageView& image, int radius)
      : image_(image), radius_(radius), rows_(pool, 4, image.width + 2 * radius + kBlockPixels) {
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

  void apply(const Rule rule, int y, typename Rule::Out* out) {
    accumulate();
    const int side = 2 * radius_ + 1;
    forLanes(image_.width, [&, sums = rows_[2], squares = rows_[3], pixels = rowAt(y)](auto x) {
      out[x] = rule(pixels[x], Sum(sums[x + side] - sums[x]),
                    Sum(Rule::kSquares ? squares[x + side] - squares[x] : 0), side * side);
    });
  }

 private:
  const T* rowAt(int y) const { return image_.row<T>(replicate(y, image_.height)); }

  /// Running totals along the row, with its ends repeated. They may wrap around.
  void accumulate() {
    const Sum* sums = rows_[0];
    const Sum* squares = rows_[1];
    Sum* sumsBefore = rows_[2];
    Sum* squaresBefore = rows_[3];
    Sum sum = 0;
    Sum square = 0;
    const auto take = [&](int x) {
      *sumsBefore++ = std::exchange(sum, sum + sums[x]);
      if constexpr (Rule::kSquares) *squaresBefore++ = std::exchange(square, square + squares[x]);
    };
    const int width = image_.width;
    const int radius = radius_;
    for (int i = 0; i < radius; ++i) take(0);
    for (int x = 0; x < width; ++x) take(x);
    for (int x = width; x <= image_.paddedWidth() + radius; ++x) take(width - 1);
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

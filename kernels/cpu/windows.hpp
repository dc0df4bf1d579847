#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <span>

#include "kernels/cpu/context.hpp"
#include "kernels/cpu/row_ring.hpp"
#include "kernels/cpu/window_sums.hpp"
#include "kernels/loops/windows.hpp"

namespace limen::cpu {

/// The sums of a window that moves down a strip.
template <class T, class Rule>
class SlidingWindow {
  using Sums = WindowSums<T, Rule::kSquares>;
  using Column = Sums::Column;
  using Word = Sums::Word;

 public:
  SlidingWindow(BufferPool& pool, const ImageView& image, int radius)
      : image_(image),
        radius_(radius),
        columns_(pool, Sums::kPlanes, image.width),
        totals_(pool, Sums::kWords, image.width + 2 * radius + 2 * kBlockPixels) {
    for (int plane = 0; plane < Sums::kPlanes; ++plane)
      std::fill_n(columns_[plane], image.width, 0);
  }

  void add(int y) {
    forLanes(image_.width, [sums = columns_[0], squares = columns_[1], pixels = rowAt(y)](auto x) {
      sums[x] += Sums::kWeight * pixels[x];
      if constexpr (Rule::kSquares) squares[x] += Column{pixels[x]} * pixels[x];
    });
  }

  void moveTo(int y) {
    forLanes(
        image_.width,
        [sums = columns_[0], squares = columns_[1], entering = rowAt(y + radius_),
         leaving = rowAt(y - radius_ - 1)](auto x) {
          const Column change = Column{entering[x]} - leaving[x];
          sums[x] += Sums::kWeight * change;
          if constexpr (Rule::kSquares) squares[x] += change * (Column{entering[x]} + leaving[x]);
        },
        rowAt(y + radius_ + 1), rowAt(y - radius_), rowAt(y));
  }

  void apply(const Rule rule, int y, Rule::Out* out) {
    const Word* first = totalsOf(0);
    const Word* last = Sums::kWords > 1 ? totalsOf(1) : first;
    const int side = 2 * radius_ + 1;
    forLanes(image_.width, [&, pixels = rowAt(y)](auto x) {
      out[x] = Sums::apply(rule, pixels[x], first[x + side] - first[x], last[x + side] - last[x],
                           side * side);
    });
  }

 private:
  const T* rowAt(int y) const { return image_.row<T>(replicate(y, image_.height)); }

  /// Running totals along the row, with its ends repeated, from the column before the first window.
  const Word* totalsOf(int word) const {
    Word* totals = totals_[word] + roundUp(radius_ + 1, kBlockPixels);
    const auto wordAt = [&](int x) { return Sums::wordOf(word, columns_[0][x], columns_[1][x]); };
    const auto repeat = [](Word* to, int count, Word start, Word column) {
      for (int i = 0; i < count; ++i, start += column) to[i] = start;
    };
    const int last = image_.width - 1;
    repeat(totals - radius_ - 1, radius_ + 1, 0, wordAt(0));
    std::get<TotalsRow<T, Rule::kSquares>>(simdRows().totals)
        .write(columns_[word], columns_[1], image_.width, totals[-1], totals);
    repeat(totals + last, image_.paddedWidth() + radius_ - last, totals[last], wordAt(last));
    return totals - radius_ - 1;
  }

  ImageView image_;
  int radius_;
  RowRing<Column> columns_;
  RowRing<Word> totals_;
};

/// Those that are set in any pixel of a uint16 image.
inline std::uint32_t bitsInUse(Context context, const ImageView& image) {
  std::atomic_uint32_t bits = 0;
  context.workers.forStrips(image.size(), [&](Strip strip) {
    vectorised([&] {
      for (int y = strip.first; y < strip.end; ++y) {
        bits |= std::ranges::fold_left(std::span(image.row<std::uint16_t>(y), image.width), 0U,
                                       std::bit_or());
      }
    });
  });
  return bits;
}

template <class T, class Rule>
void slideWindow(Context context, T /*pixel*/, const ImageView& image, int radius, Rule rule,
                 const ImageView& out) {
  if constexpr (Rule::kSquares && sizeof(T) == 2) {
    if (rule.fitsTop) rule.fitTop(bitsInUse(context, image));
  }
  context.workers.forStrips(image.size(), [&](Strip strip) {
    SlidingWindow<T, Rule> window(context.pool, image, radius);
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

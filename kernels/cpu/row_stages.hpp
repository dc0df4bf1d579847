#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/cpu/row_ring.hpp"
#include "kernels/cpu/rows.hpp"

// The stages from gray to thinning as streams of rows. Each pulls what it needs from the one before
// and keeps only the rows that the next one's window covers, so a chain of them is a fused pass.
// Rows are asked for from the top down.

namespace limen::cpu {

/// Computes a stage's rows on demand, each once.
template <class T>
class RecentRows {
 public:
  RecentRows(BufferPool& pool, int window, int width)
      : ring_(pool, window, width), held_(window, -1) {}

  template <class Compute>
  const T* get(int y, Compute compute) {
    int& held = held_[y % held_.size()];
    if (held != y) compute(ring_[y]);
    held = y;
    return ring_[y];
  }

 private:
  RowRing<T> ring_;
  std::vector<int> held_;
};

template <class T>
class BlurredRows {
 public:
  /// `window` is how many rows the caller looks at together.
  BlurredRows(BufferPool& pool, const RidgeChain& chain, int window)
      : chain_(chain),
        radius_(chain.taps.radius()),
        gray_(pool, std::min(radius_ == 0 ? window : 2 * radius_ + 1, chain.source.height),
              width()),
        blurred_(pool, window, width()),
        sums_(pool, 1, width()),
        window_(2 * radius_ + 1) {}

  void compute(int y, T* out) {
    for (int i = -radius_; i <= radius_; ++i)
      window_[i + radius_] = gray(reflect(y + i, chain_.source.height));
    simd_.blur(window_.data() + radius_, chain_.taps, width(), lookahead(y), sums_[0], out);
  }

  /// The source row that the row after `y` will need.
  Lookahead lookahead(int y) const {
    const ImageView& source = chain_.source;
    return {source.row<std::byte>(std::min(y + radius_ + 1, source.height - 1)),
            static_cast<std::size_t>(source.pixelBytes())};
  }

  const T* operator[](int y) {
    return radius_ == 0 ? gray(y) : blurred_.get(y, [&](T* out) { compute(y, out); });
  }

 private:
  int width() const { return chain_.source.width; }

  const T* gray(int y) {
    const T* source = chain_.source.template row<T>(y);
    if (chain_.source.channels == 1) return source;
    return gray_.get(y, [&](T* out) { simd_.gray(source, chain_.gray, width(), out); });
  }

  const PixelRows<T>& simd_ = simdRows().of<T>();
  const RidgeChain& chain_;
  int radius_;
  RecentRows<T> gray_;
  RecentRows<T> blurred_;
  RowRing<typename PixelRows<T>::Sum> sums_;
  std::vector<const T*> window_;
};

template <class T>
class GradientRows {
 public:
  GradientRows(BufferPool& pool, const RidgeChain& chain)
      : chain_(chain),
        blurred_(pool, chain, chain.sobel.aperture),
        sums_(pool, 2, chain.source.width) {}

  void compute(int y, GradientOf<T>* gx, GradientOf<T>* gy, MagnitudeOf<T>* magnitudes) {
    const int radius = chain_.sobel.aperture / 2;
    std::array<const T*, 7> window{};
    for (int i = -radius; i <= radius; ++i)
      window[i + radius] = blurred_[replicate(y + i, chain_.source.height)];
    simd_.gradient(window.data() + radius, chain_.sobel, chain_.source.width,
                   blurred_.lookahead(y + radius), sums_[0], sums_[1], gx, gy, magnitudes);
  }

 private:
  const PixelRows<T>& simd_ = simdRows().of<T>();
  const RidgeChain& chain_;
  BlurredRows<T> blurred_;
  RowRing<typename PixelRows<T>::Sum> sums_;
};

/// Calls `visit(y, ThinningRows<T>)` for each row of a Strip or a Stretch. `fill(y, magnitudes)`
/// writes a row's magnitudes and returns its gx and gy, which must last for two rows.
template <class T, class Share, class Fill, class Visit>
void forThinningRows(BufferPool& pool, Size size, Share& share, Fill fill, Visit visit) {
  const RowRing<MagnitudeOf<T>> magnitudes(pool, 3, size.width);
  std::pair<const GradientOf<T>*, const GradientOf<T>*> current;
  for (int y = share.first - 1; y <= share.first || share.claim(y - 1); ++y) {
    MagnitudeOf<T>* row = magnitudes[y];
    const auto previous = current;
    if (y >= 0 && y < size.height) {
      current = fill(y, row);
    } else {
      std::fill_n(row, size.width, 0);
    }
    row[-1] = row[size.width] = 0;
    if (y > share.first)
      visit(y - 1, ThinningRows<T>{previous.first, previous.second, magnitudes[y - 2],
                                   magnitudes[y - 1], row});
  }
}

template <class T, class Share, class Visit>
void forThinningRows(BufferPool& pool, const RidgeChain& chain, Share& share, Visit visit) {
  GradientRows<T> gradient(pool, chain);
  const RowRing<GradientOf<T>> gx(pool, 2, chain.source.width);
  const RowRing<GradientOf<T>> gy(pool, 2, chain.source.width);
  const auto fill = [&](int y, MagnitudeOf<T>* magnitudes) {
    gradient.compute(y, gx[y], gy[y], magnitudes);
    return std::pair{gx[y], gy[y]};
  };
  forThinningRows<T>(pool, chain.source.size(), share, fill, visit);
}

}  // namespace limen::cpu

// The filters' loops that work along rows. The others are the same on both back ends.

#include <numeric>
#include <vector>

#include "kernels/cpu/row_ring.hpp"
#include "kernels/cpu/tools.hpp"
#include "kernels/portable_filters.hpp"

namespace limen::cpu {

/// Calls `body(x)` for a whole number of blocks, as vectors.
template <class Body>
void forLanes(int count, Body body) {
  for (int block = 0; block < count; block += kBlockPixels) {
    LIMEN_LANES
    for (int i = 0; i < kBlockPixels; ++i) body(std::ptrdiff_t{block} + i);
  }
}

template <class T>
T greater(T a, T b) {
  return a < b ? b : a;
}

/// `line` is scratch. Each step doubles the width that its entries stand for.
template <class T>
void maxAcrossRow(const loops::MaxAcross<T> job, int y, T* line) {
  const int width = job.in.width;
  const int side = 2 * job.radius + 1;
  T* middle = line + roundUp(job.radius, kBlockPixels);
  const auto rowAt = [&](int offset) {
    return job.in.template row<T>(replicate(y + offset, job.in.height));
  };
  forLanes(width, [&, own = rowAt(0)](auto x) { middle[x] = own[x] ^ job.flip; });
  for (int offset = 1; offset <= job.rowRadius; ++offset) {
    forLanes(width, [&, above = rowAt(-offset), below = rowAt(offset)](auto x) {
      middle[x] = greater(middle[x], greater<T>(above[x] ^ job.flip, below[x] ^ job.flip));
    });
  }
  std::fill(line, middle, 0);
  std::fill_n(middle + width, job.radius, 0);
  const int length = static_cast<int>(middle - line) + width + job.radius;
  int span = 1;
  for (; 3 * span < side; span *= 2)
    forLanes(length, [&](auto x) { line[x] = greater(line[x], line[x + span]); });
  const T* left = middle - job.radius;
  forLanes(width, [&, out = job.out.template row<T>(y), centre = left + (side - span) / 2,
                   right = left + side - span](auto x) {
    out[x] = greater(left[x], greater(centre[x], right[x])) ^ job.flip;
  });
}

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

template <class T>
void maxAcross(Context context, const loops::MaxAcross<T>& job) {
  context.workers.forStrips(job.in.size(), [&](Strip strip) {
    const RowRing<T> line(context.pool, 1, job.in.width + 4 * job.radius + 2 * kBlockPixels);
    vectorised([&] {
      for (int y = strip.first; y < strip.end; ++y) maxAcrossRow(job, y, line[0]);
    });
  });
}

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

template <class T>
void countTiles(Context context, T /*pixel*/, const ImageView& image, loops::EqualisingGrid grid,
                std::uint32_t* counts) {
  context.workers.forRanges(grid.tiles * grid.tiles, 1, [&](int first, int end) {
    // Neighbours are often equal, and need not wait for each other in different copies.
    constexpr int kCopies = 4;
    std::vector<std::array<std::uint32_t, kCopies>> copies;
    for (int tile = first; tile < end; ++tile) {
      copies.assign(grid.bins, {});
      const int left = tile % grid.tiles * grid.tile.width;
      const int right = left + grid.tile.width;
      const int inside = std::min(right, image.width);
      for (int row = 0; row < grid.tile.height; ++row) {
        const T* pixels =
            image.row<T>(reflect(tile / grid.tiles * grid.tile.height + row, image.height));
        int x = left;
        for (; x + kCopies <= inside; x += kCopies) {
          for (int copy = 0; copy < kCopies; ++copy) ++copies[pixels[x + copy]][copy];
        }
        for (; x < right; ++x) ++copies[pixels[reflect(x, image.width)]][0];
      }
      for (int bin = 0; bin < grid.bins; ++bin)
        counts[tile * grid.bins + bin] =
            std::accumulate(copies[bin].begin(), copies[bin].end(), 0U);
    }
  });
}

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context) {
  return std::make_unique<PortableFilters<Context>>(backend, context);
}

}  // namespace limen::cpu

#pragma once

#include <utility>

#include "kernels/cuda/column_reader.cuh"
#include "kernels/cuda/row_totals.cuh"
#include "kernels/loops/windows.hpp"

// Sums of a window, at a cost that does not depend on its size. One kernel finds the column sums
// between each pair of strips of rows, and the next slides them up one strip and down the other.

namespace limen::cuda {

template <class T, bool Squares>
struct WindowStrips {
  using Sums = loops::WindowSums<T, Squares>;
  using Sum = Sums::Column;
  static constexpr int kPlanes = Sums::kPlanes;
  /// The rows of the first window are shared among this many parts, which the strips follow.
  static constexpr int kLeads = 16;
  static constexpr int kParts = 256;
  /// Enough for a row of 4096 and the widest margins.
  static constexpr int kMostThreads = 640 / Sums::kWords;
  using Totals = RowTotals<Sums, kMostThreads>;

  ImageView image;
  int radius, rows;
  Sum* starts;

  __host__ __device__ int count() const { return ceilDiv(image.height, rows); }

  /// Of the window around the last row of the pair's upper strip. Plane 1 has the squares.
  __device__ Sum* startOf(int strip, int plane) const {
    return starts + std::int64_t{strip / 2 * kPlanes + plane} * image.paddedWidth();
  }

  template <int N>
  __device__ static void move(SumBlock<Sum, N> (&sums)[kPlanes], loops::Block<T, N> entering,
                              loops::Block<T, N> leaving) {
    // The entering pixel, plus or minus the leaving one.
    const auto mixAt = [&](int i, int sign) -> int {
      if constexpr (sizeof(T) == 1) {
        // Side by side in a word, one instruction takes both bytes out and adds them.
        using Words = loops::Block<std::uint32_t, N / 4>;
        const std::uint32_t pairs =
            __byte_perm(bitCast<Words>(entering)[i / 4], bitCast<Words>(leaving)[i / 4],
                        i % 4 < 2 ? 0x5140 : 0x7362);
        return signedDot(pairs, ((sign & 0xFFU) << 8 | 1) << i % 2 * 16);
      } else {
        return entering[i] + sign * leaving[i];
      }
    };
    sums[0].fill([&](int i) { return sums[0][i] + Sum{Sums::kWeight} * mixAt(i, -1); });
    if constexpr (Squares) {
      using Signed = std::make_signed_t<Sum>;
      sums[1].fill([&](int i) { return sums[1][i] + Signed{mixAt(i, -1)} * mixAt(i, 1); });
    }
  }

 private:
  __device__ static int signedDot(std::uint32_t bytes, std::uint32_t weights) {
    int dot;
    asm("dp4a.u32.s32 %0, %1, %2, 0;" : "=r"(dot) : "r"(bytes), "r"(weights));
    return dot;
  }
};

constexpr int kStartLanes = 4;
template <class Sum>
constexpr int kStartPixels = 32 / sizeof(Sum);

/// A block has a few columns. Each part finds how much it changes their sums, and a warp for each
/// column adds the changes up.
template <class T, bool Squares>
__global__ void __launch_bounds__(1024) startStripsKernel(WindowStrips<T, Squares> strips) {
  using Strips = WindowStrips<T, Squares>;
  using Sum = Strips::Sum;
  constexpr int kN = kStartPixels<Sum>;
  constexpr int kEach = Strips::kParts / kWarp;
  // The gaps keep a warp's accesses in different banks, both ways round.
  __shared__ Sum changes[kStartLanes * kN][Strips::kParts + kEach + 1];
  const auto at = [](int column, int part) -> Sum& { return changes[column][part + part / kWarp]; };
  const int column = threadIdx.x % kStartLanes * kN;
  const int x = blockIdx.x * kStartLanes * kN + column;
  const int part = threadIdx.x / kStartLanes;
  const int strip = part - Strips::kLeads;
  const int radius = strips.radius;
  const ColumnReader<T, kN> load(strips.image, x);
  SumBlock<Sum, kN> sums[Strips::kPlanes]{};
  awaitEarlierKernels();

  if (strip < 0) {
    if (part == 0) {
      strips.move(sums, load(0), {});
      for (auto& plane : sums) plane.fill([&](int i) { return plane[i] * (radius + 1); });
    }
    constexpr int kInFlight = 16 / sizeof(T);
#pragma unroll 1
    for (int y = part; y < radius; y += kInFlight * Strips::kLeads) {
      loops::Block<loops::Block<T, kN>, kInFlight> rows;
      rows.fill([&](int i) {
        const int own = y + i * Strips::kLeads;
        return own < radius ? load(own) : loops::Block<T, kN>{};
      });
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) strips.move(sums, rows[i], {});
    }
  } else if (strip < strips.count()) {
#pragma unroll 9
    for (int y = strip * strips.rows; y < (strip + 1) * strips.rows; ++y) {
      strips.move(sums, load(y + radius), load(y - radius - 1));
    }
  }

#pragma unroll
  for (int plane = 0; plane < Strips::kPlanes; ++plane) {
#pragma unroll
    for (int i = 0; i < kN; ++i) at(column + i, part) = sums[plane][i];
    __syncthreads();
    if (const int own = threadIdx.x / kWarp; own < kStartLanes * kN) {
      const int first = threadIdx.x % kWarp * kEach;
      SumBlock<Sum, kEach> before;
      Sum total = 0;
      before.fill([&](int i) { return std::exchange(total, total + at(own, first + i)); });
      total = upToLane(total) - total;
#pragma unroll
      for (int i = 0; i < kEach; ++i) at(own, first + i) = total + before[i];
    }
    __syncthreads();
    if (strip % 2 == 1 && strip <= strips.count()) {
      reinterpret_cast<SumBlock<Sum, kN>*>(strips.startOf(strip, plane) + x)->fill([&](int i) {
        return at(column + i, part);
      });
    }
  }
}

/// Where a thread's eight columns come from, since beyond the image its edge is repeated.
template <class T>
class OctetColumns {
 public:
  using Pixels = loops::Block<T, kOctet>;

  int first;

  __device__ OctetColumns(int x, int width) : first(replicate(x, width) / kOctet * kOctet) {
    const int edge = replicate(x < 0 ? x : x + kOctet - 1, width) - first;
    edgeWord_ = edge / kPerWord;
    selectors_.fill([&](int word) {
      unsigned selector = 0;
#pragma unroll
      for (int byte = 0; byte < 4; ++byte) {
        const int column = x + word * kPerWord + byte / sizeof(T);
        const unsigned ofEdge = 4 + edge % kPerWord * sizeof(T) + byte % sizeof(T);
        selector |= (column >= 0 && column < width ? byte : ofEdge) << 4 * byte;
      }
      return selector;
    });
  }

  /// It has no branch, because the whole block would wait for the threads at the edge.
  __device__ Pixels padded(Pixels loaded) const {
    auto words = bitCast<Words>(loaded);
    std::uint32_t edge = words[0];
#pragma unroll
    for (int i = 1; i < kOctet / kPerWord; ++i) edge = i <= edgeWord_ ? words[i] : edge;
    words.fill([&](int i) { return __byte_perm(words[i], edge, selectors_[i]); });
    return bitCast<Pixels>(words);
  }

 private:
  static constexpr int kPerWord = 4 / sizeof(T);
  using Words = loops::Block<std::uint32_t, kOctet / kPerWord>;

  int edgeWord_;
  Words selectors_;
};

/// A block walks along a strip, with the sums of its columns in registers. Those in its margins
/// belong to other blocks.
template <class T, class Rule, class Strips = WindowStrips<T, Rule::kSquares>>
__global__ void __launch_bounds__(Strips::kMostThreads, 2)
    slideKernel(Strips strips, typename Strips::Totals::Bounds bounds, int margin, int blocksPerRow,
                Rule rule, ImageView out) {
  using Sum = Strips::Sum;
  __shared__ typename Strips::Totals totals;
  const int radius = strips.radius;
  const int owned = blockDim.x * kOctet - 2 * margin;
  const int column = threadIdx.x * kOctet - margin;
  const int x = blockIdx.x % blocksPerRow * owned + column;
  const bool writes = column >= 0 && column < owned && x < out.width;
  const OctetColumns<T> columns(x, out.width);
  const ColumnReader<T, kOctet> load(strips.image, columns.first);
  const int strip = blockIdx.x / blocksPerRow;
  const bool goesDown = strip % 2 == 1;
  const int step = goesDown ? 1 : -1;
  const int first = (strip | 1) * strips.rows - int{!goesDown};
  const int end = goesDown ? min(first + strips.rows, out.height) : first - strips.rows;
  awaitEarlierKernels();

  auto entering = load(first + radius);
  auto leaving = load(goesDown ? first - radius - 1 : first + radius);
  SumBlock<Sum, kOctet> sums[Strips::kPlanes];
#pragma unroll
  for (int plane = 0; plane < Strips::kPlanes; ++plane) {
    const Sum* start = strips.startOf(strip, plane);
    if (x >= 0 && x + kOctet <= out.width) {
      sums[plane] = *reinterpret_cast<const SumBlock<Sum, kOctet>*>(start + x);
    } else {
      sums[plane].fill([&](int i) { return start[replicate(x + i, out.width)]; });
    }
  }
  for (int y = first; y != end; y += step) {
    strips.move(sums, columns.padded(entering), columns.padded(leaving));
    const auto pixels = load(y);
    entering = load(y + step * (radius + 1));
    leaving = load(y - step * radius);
    totals.set(sums);
    if (!writes || y >= out.height) continue;
    loops::blockAt<typename Rule::Out, kOctet>(out, x / kOctet, y).fill([&](int i) {
      const auto window = totals.window(i, bounds);
      return Strips::Sums::apply(rule, pixels[i], window[0], window[Strips::Sums::kWords - 1],
                                 (2 * radius + 1) * (2 * radius + 1));
    });
  }
}

template <class T, class Rule>
void slideWindow(Context context, T /*pixel*/, const ImageView& image, int radius, Rule rule,
                 const ImageView& out) {
  using Strips = WindowStrips<T, Rule::kSquares>;
  using Sum = Strips::Sum;
  Strips strips{image, radius, ceilDiv(image.height, Strips::kParts - Strips::kLeads), nullptr};
  const auto starts = context.take<Sum>(std::size_t{Strips::kPlanes} * ceilDiv(strips.count(), 2) *
                                        image.paddedWidth());
  strips.starts = starts.get();
  context.stream.launch(
      startStripsKernel<T, Rule::kSquares>,
      {ceilDiv(image.width, kStartLanes * kStartPixels<Sum>), kStartLanes * Strips::kParts},
      strips);

  const int margin = roundUp(radius + 1, kOctet);
  const int blocksPerRow = ceilDiv(image.width, Strips::kMostThreads * kOctet - 2 * margin);
  const unsigned threads =
      kWarp * ceilDiv(ceilDiv(image.width, blocksPerRow) + 2 * margin, kWarp * kOctet);
  context.stream.launch(slideKernel<T, Rule>,
                        {std::int64_t{blocksPerRow} * strips.count(), threads}, strips,
                        typename Strips::Totals::Bounds(radius), margin, blocksPerRow, rule, out);
}

}  // namespace limen::cuda

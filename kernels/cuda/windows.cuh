#pragma once

#include "kernels/cuda/shared_row.cuh"
#include "kernels/cuda/strip_starts.cuh"
#include "kernels/loops/windows.hpp"

// Sums of a window, at a cost that does not depend on its size. One kernel finds the column sums at
// the top of each strip of rows, and the next slides them down it.

namespace limen::cuda {

/// Where a thread's eight columns come from, since beyond the image its edge is repeated.
template <class T>
class OctetColumns {
 public:
  static constexpr int kPerWord = 4 / sizeof(T);
  using Pixels = Words<kOctet / kPerWord>;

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
  __device__ Pixels padded(Pixels words) const {
    std::uint32_t edge = words[0];
#pragma unroll
    for (int i = 1; i < kOctet / kPerWord; ++i) edge = i <= edgeWord_ ? words[i] : edge;
    words.fill([&](int i) { return __byte_perm(words[i], edge, selectors_[i]); });
    return words;
  }

 private:
  int edgeWord_;
  Pixels selectors_;
};

/// How a row is shared among blocks. A thread reads pixels a margin further right than it writes.
struct SlideLayout {
  int radius;
  int margin = roundUp(radius + 1, kOctet);
  int blocksPerRow = 1;
  SharedRow::Lag right{margin - radius};
  SharedRow::Lag left{margin + radius + 1};
};

/// A block walks down a strip. For each of its pixels it keeps the step from the window before: the
/// column on the right, less the one on the left. A window is the sum of the steps up to it.
template <class T, class Rule>
__global__ void __launch_bounds__(kMostSlideThreads, 1)
    slideKernel(WindowStrips<T, Rule::kSquares> strips, SlideLayout layout, Rule rule,
                ImageView out) {
  using Column = ColumnSums<T, Rule::kSquares>;
  using Window = WindowSums<T, Rule::kSquares>;
  // Two of each take turns, so that one barrier does for a row.
  __shared__ SharedRow rows[2];
  __shared__ EarlierThreads<Window> scans[2];
  const int radius = layout.radius;
  const int column = threadIdx.x * kOctet - 2 * layout.margin;
  const int x =
      blockIdx.x % layout.blocksPerRow * (blockDim.x * kOctet - 2 * layout.margin) + column;
  const bool writes = column >= 0 && x < out.width;
  const int readX = x + layout.margin;
  const OctetColumns<T> columns(readX, out.width);
  const WordReader<T, kOctet> load(strips.image, columns.first);
  const ColumnReader<T, kOctet> loadOwn(strips.image, writes ? x : 0);
  const int strip = blockIdx.x / layout.blocksPerRow;
  const int top = strip * strips.rows;
  const int bottom = min(top + strips.rows, out.height);
  for (SharedRow& row : rows) row.writeZeros();
  awaitEarlierKernels();

  auto entering = load(top + radius + 1);
  auto leaving = load(top - radius);
  Words<kOctet> starts[Column::kLimbs];
#pragma unroll
  for (int limb = 0; limb < Column::kLimbs; ++limb) {
    const std::uint32_t* start = strips.starts + strips.placeOf(strip, limb);
    if (readX >= 0 && readX + kOctet <= out.width) {
      starts[limb] = *reinterpret_cast<const Words<kOctet>*>(start + readX);
    } else {
      starts[limb].fill([&](int i) { return start[replicate(readX + i, out.width)]; });
    }
  }
  if constexpr (strips.kGathersBits) rule.fitTop(strips.bitsInUse());
  typename Column::Limbs limbs[kOctet];
#pragma unroll
  for (int limb = 0; limb < Column::kLimbs; ++limb) {
    SharedRow& row = rows[limb % 2];
#pragma unroll
    for (int i = 0; i < kOctet; ++i) row.set(i, starts[limb][i]);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kOctet; ++i)
      limbs[i].words[limb] = row.at(i, layout.right) - row.at(i, layout.left);
  }
  Column steps[kOctet];
#pragma unroll
  for (int i = 0; i < kOctet; ++i) steps[i] = Column::of(limbs[i]);

#pragma unroll 1
  for (int y = top, turn = Column::kLimbs % 2; y < bottom; ++y, turn ^= 1) {
    const auto pixels = loadOwn(y);
    Column ownSteps;
#pragma unroll
    for (const Column& step : steps) ownSteps += step;
    const auto inWarp = scans[turn].begin({ownSteps.sum, ownSteps.squares});
    SharedRow& row = rows[turn];
#pragma unroll
    for (int i = 0; i < kOctet; ++i)
      row.set(i, Swap<T>::at(i, columns.padded(entering), columns.padded(leaving)).word);
    entering = load(y + radius + 2);
    leaving = load(y - radius + 1);
    __syncthreads();

    Window window = scans[turn].finish(inWarp);
    if (writes) {
      loops::blockAt<typename Rule::Out, kOctet>(out, x / kOctet, y).fill([&](int i) {
        window += steps[i];
        return rule(pixels[i], static_cast<std::make_unsigned_t<decltype(window.sum)>>(window.sum),
                    window.squares, (2 * radius + 1) * (2 * radius + 1));
      });
    }
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      steps[i].add(Swap<T>{row.at(i, layout.right)});
      steps[i].add(Swap<T>{row.at(i, layout.left)}, -1);
    }
  }
}

template <class T, class Rule>
void slideWindow(Context context, T /*pixel*/, const ImageView& image, int radius, Rule rule,
                 const ImageView& out) {
  WindowStrips<T, Rule::kSquares> strips{image, radius};
  const std::int64_t startWords = strips.placeOf(strips.count(), 0);
  const auto scratch = context.take<std::uint32_t>(startWords + strips.blocks());
  strips.starts = scratch.get();
  strips.bits = scratch.get() + startWords;
  context.stream.launch(startStripsKernel<T, Rule::kSquares>, {strips.blocks(), kWarp * kWarp},
                        strips);

  SlideLayout layout{radius};
  layout.blocksPerRow = ceilDiv(image.width, kMostSlideThreads * kOctet - 2 * layout.margin);
  const unsigned threads =
      kWarp *
      ceilDiv(ceilDiv(image.width, layout.blocksPerRow) + 2 * layout.margin, kWarp * kOctet);
  context.stream.launch(slideKernel<T, Rule>,
                        {std::int64_t{layout.blocksPerRow} * strips.count(), threads}, strips,
                        layout, rule, out);
}

}  // namespace limen::cuda

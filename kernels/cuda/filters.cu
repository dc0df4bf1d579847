// The filters' loops that work along rows. The others are the same on both back ends.

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/octets.cuh"
#include "kernels/portable_filters.hpp"

namespace limen::cuda {
namespace {

constexpr int kThreads = 256;

/// A block of threads holds this many words of a row, its margins included.
constexpr int kLineWords = 4 * kThreads;

/// The word that starts `pixels` further on.
template <class T>
__device__ __forceinline__ std::uint32_t wordAfter(const std::uint32_t* line, int word,
                                                   int pixels) {
  const int bytes = pixels * static_cast<int>(sizeof(T));
  const int at = min(word + bytes / 4, kLineWords - 1);
  return __funnelshift_r(line[at], line[at + 1], bytes % 4 * 8);
}

/// Each step triples the width that the line's entries stand for.
template <class T>
__global__ void __launch_bounds__(kThreads)
    maxAcrossKernel(loops::MaxAcross<T> job, int marginWords, int blocksPerRow) {
  constexpr int kPerWord = 4 / sizeof(T);
  __shared__ __align__(16) std::uint32_t lines[2][kLineWords + 4];
  const int y = blockIdx.x / blocksPerRow;
  const int outputWords = kLineWords - 2 * marginWords;
  const int firstWord = blockIdx.x % blocksPerRow * outputWords;
  const std::uint32_t flip = loops::packed(job.flip);
  awaitEarlierKernels();

  const int x = (firstWord - marginWords + 4 * static_cast<int>(threadIdx.x)) * kPerWord;
  using Words = loops::Block<std::uint32_t, 4>;
  Words own{};
  if (x >= 0 && x < job.in.width) {
    for (int row = y - job.rowRadius; row <= y + job.rowRadius; ++row) {
      const Words other = *reinterpret_cast<const Words*>(
          job.in.template row<T>(replicate(row, job.in.height)) + x);
      own.fill([&](int i) { return loops::packedMax<T>(own[i], other[i] ^ flip); });
    }
    own.fill([&](int i) {
      const int bytesInside = min(max(job.in.width - x - i * kPerWord, 0), kPerWord) * sizeof(T);
      return own[i] & __funnelshift_lc(~0U, 0, 8 * bytesInside);
    });
  }
  reinterpret_cast<Words*>(lines[0])[threadIdx.x] = own;
  __syncthreads();

  const int side = 2 * job.radius + 1;
  const auto greatestOf = [](const std::uint32_t* line, int word, int first, int second,
                             int third) {
    return loops::packedMax<T>(
        loops::packedMax<T>(wordAfter<T>(line, word, first), wordAfter<T>(line, word, second)),
        wordAfter<T>(line, word, third));
  };
  int current = 0;
  int span = 1;
  for (; 3 * span < side; span *= 3, current ^= 1) {
#pragma unroll
    for (int word = threadIdx.x; word < kLineWords; word += kThreads)
      lines[current ^ 1][word] = greatestOf(lines[current], word, 0, span, 2 * span);
    __syncthreads();
  }
  const int left = marginWords * kPerWord - job.radius;
  const int words = min(outputWords, ceilDiv(job.in.width, kPerWord) - firstWord);
  for (int word = threadIdx.x; word < words; word += kThreads) {
    job.out.template row<std::uint32_t>(y)[firstWord + word] =
        greatestOf(lines[current], word, left, left + (side - span) / 2, left + side - span) ^ flip;
  }
}

constexpr int kWindowColumns = kThreads * kOctet;

/// Eight pixels from x on, repeating the image's edges.
template <class T>
__device__ __forceinline__ Octet<T> paddedOctet(const ImageView& image, int x, int y) {
  y = replicate(y, image.height);
  if (x >= 0 && x + kOctet <= image.width) return octetAt<T>(image, x, y);
  Octet<T> octet;
#pragma unroll
  for (int i = 0; i < kOctet; ++i) octet[i] = image.row<T>(y)[replicate(x + i, image.width)];
  return octet;
}

/// Running totals over the columns of a block of threads, eight columns to a thread.
template <class Sum>
struct RowTotals {
  Sum before[kOctet][kThreads + 1];
  Sum ofWarps[kThreads / kWarp];

  /// Returns the total of the warp's earlier threads.
  __device__ __forceinline__ Sum start(const Sum (&columns)[kOctet]) {
    Sum own = 0;
#pragma unroll
    for (int i = 0; i < kOctet; ++i) own += columns[i];
    Sum upToOwn = own;
#pragma unroll
    for (int distance = 1; distance < kWarp; distance *= 2) {
      const Sum other = __shfl_up_sync(kAllLanes, upToOwn, distance);
      if (threadIdx.x % kWarp >= distance) upToOwn += other;
    }
    if (threadIdx.x % kWarp == kWarp - 1) ofWarps[threadIdx.x / kWarp] = upToOwn;
    return upToOwn - own;
  }

  __device__ __forceinline__ void finish(Sum total, const Sum (&columns)[kOctet]) {
#pragma unroll
    for (int warp = 0; warp + 1 < kThreads / kWarp; ++warp)
      total += warp < threadIdx.x / kWarp ? ofWarps[warp] : 0;
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      before[i][threadIdx.x] = total;
      total += columns[i];
    }
  }

  /// Around the thread's column i.
  __device__ __forceinline__ Sum window(int i, int radius) const {
    const auto at = [&](int column) {
      return before[column & (kOctet - 1)][threadIdx.x + (column >> 3)];
    };
    return at(i + radius + 1) - at(i - radius);
  }
};

/// A block of threads has a strip of `rows` rows, and each thread eight of its columns.
template <class T, class Sum, bool Squares>
struct WindowStrips {
  static constexpr int kSumsPerBlock = (Squares ? 2 : 1) * kWindowColumns;

  ImageView image;
  int radius, margin, blocksPerRow, rows;
  /// A tall window starts from the totals of this many groups of `rows` rows, and not row by row.
  int groups;
  Sum* totals;

  __device__ int x() const {
    return blockIdx.x % blocksPerRow * (kWindowColumns - 2 * margin) - margin +
           threadIdx.x * kOctet;
  }
  __device__ int top() const { return blockIdx.x / blocksPerRow * rows; }
  __device__ Octet<T> load(int y) const {
    return x() < image.width + margin ? paddedOctet<T>(image, x(), y) : Octet<T>{};
  }
  /// The first group starts where the window above the strip's top row does.
  __device__ Sum* totalsOf(int group) const {
    return totals + (std::size_t{blockIdx.x} + group * blocksPerRow) * kSumsPerBlock + threadIdx.x;
  }

  __device__ __forceinline__ void addRows(int first, int end, Sum (&sums)[kOctet],
                                          Sum (&squares)[kOctet]) const {
#pragma unroll 8
    for (int y = first; y < end; ++y) {
      const Octet<T> pixels = load(y);
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        sums[i] += pixels[i];
        squares[i] += Sum{pixels[i]} * pixels[i];
      }
    }
  }
};

template <class T, class Sum, bool Squares>
__global__ void __launch_bounds__(kThreads) sumGroupsKernel(WindowStrips<T, Sum, Squares> strips) {
  Sum sums[kOctet]{};
  Sum squares[kOctet]{};
  awaitEarlierKernels();
  const int first = strips.top() - strips.radius - 1;
  strips.addRows(first, first + strips.rows, sums, squares);
#pragma unroll
  for (int i = 0; i < kOctet; ++i) {
    strips.totalsOf(0)[i * kThreads] = sums[i];
    if constexpr (Squares) strips.totalsOf(0)[kWindowColumns + i * kThreads] = squares[i];
  }
}

/// Walks down a strip, with the sums of its columns in registers.
template <class T, class Sum, class Rule>
__global__ void __launch_bounds__(kThreads)
    slideKernel(WindowStrips<T, Sum, Rule::kSquares> strips, Rule rule, ImageView out) {
  __shared__ RowTotals<Sum> totals[Rule::kSquares ? 2 : 1];
  const int column = threadIdx.x * kOctet;
  const int x = strips.x();
  const int top = strips.top();
  const int radius = strips.radius;
  const bool writes =
      column >= strips.margin && column < kWindowColumns - strips.margin && x < out.width;
  Sum sums[kOctet]{};
  Sum squares[kOctet]{};
  awaitEarlierKernels();
#pragma unroll 4
  for (int group = 0; group < strips.groups; ++group) {
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      sums[i] += strips.totalsOf(group)[i * kThreads];
      if constexpr (Rule::kSquares)
        squares[i] += strips.totalsOf(group)[kWindowColumns + i * kThreads];
    }
  }
  strips.addRows(top - radius - 1 + strips.groups * strips.rows, top + radius, sums, squares);
  Octet<T> entering = strips.load(top + radius);
  Octet<T> leaving = strips.load(top - radius - 1);
  for (int y = top; y < min(top + strips.rows, out.height); ++y) {
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      const Sum change = Sum{entering[i]} - leaving[i];
      sums[i] += change;
      squares[i] += change * (Sum{entering[i]} + leaving[i]);
    }
    const Octet<T> pixels = strips.load(y);
    entering = strips.load(y + radius + 1);
    leaving = strips.load(y - radius);
    const Sum sumsBefore = totals[0].start(sums);
    Sum squaresBefore = 0;
    if constexpr (Rule::kSquares) squaresBefore = totals[1].start(squares);
    __syncthreads();
    totals[0].finish(sumsBefore, sums);
    if constexpr (Rule::kSquares) totals[1].finish(squaresBefore, squares);
    __syncthreads();
    if (!writes) continue;
    Octet<typename Rule::Out> result;
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      result[i] = rule(pixels[i], totals[0].window(i, radius),
                       totals[Rule::kSquares ? 1 : 0].window(i, radius),
                       (2 * radius + 1) * (2 * radius + 1));
    }
    octetAt<typename Rule::Out>(out, x, y) = result;
  }
}

/// Each tile is shared among `slices` blocks, a row to each warp.
template <class T>
__global__ void __launch_bounds__(kThreads)
    countTilesKernel(ImageView image, loops::EqualisingGrid grid, int slices,
                     std::uint32_t* counts) {
  __shared__ std::uint32_t own[sizeof(T) == 1 ? 256 : kEqualisedLevels];
  for (int bin = threadIdx.x; bin < grid.bins; bin += kThreads) own[bin] = 0;
  __syncthreads();
  awaitEarlierKernels();
  constexpr int kWarps = kThreads / kWarp;
  const int tile = blockIdx.x / slices;
  const int left = tile % grid.tiles * grid.tile.width;
  const int right = left + grid.tile.width;
  const int inside = min(right, image.width);
  for (int row = blockIdx.x % slices * kWarps + threadIdx.x / kWarp; row < grid.tile.height;
       row += slices * kWarps) {
    const int y = reflect(tile / grid.tiles * grid.tile.height + row, image.height);
    for (int x = (left / kOctet + threadIdx.x % kWarp) * kOctet; x < inside; x += kWarp * kOctet) {
      const Octet<T> pixels = octetAt<T>(image, x, y);
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        if (x + i >= left && x + i < inside) atomicAdd(own + pixels[i], 1);
      }
    }
    for (int x = max(inside, left) + threadIdx.x % kWarp; x < right; x += kWarp)
      atomicAdd(own + image.row<T>(y)[reflect(x, image.width)], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < grid.bins; bin += kThreads) {
    if (own[bin] != 0) atomicAdd(counts + tile * grid.bins + bin, own[bin]);
  }
}

}  // namespace

template <class T>
void maxAcross(Context context, const loops::MaxAcross<T>& job) {
  static_assert(2 * roundUp(kMaxWindowRadius, 4) < kLineWords);
  const int marginWords = roundUp<int>(job.radius * sizeof(T), 16) / 4;
  const int blocksPerRow =
      ceilDiv<int>(ceilDiv<std::size_t>(job.in.rowBytes(), 4), kLineWords - 2 * marginWords);
  context.stream.launch(maxAcrossKernel<T>, {std::int64_t{blocksPerRow} * job.in.height, kThreads},
                        job, marginWords, blocksPerRow);
}

template <class T, class Sum, class Rule>
void slideWindow(Context context, T /*pixel*/, Sum /*sum*/, const ImageView& image, int radius,
                 Rule rule, const ImageView& out) {
  constexpr int kBlocksPerMultiprocessor = 3;
  const int margin = roundUp(radius + 1, kOctet);
  const int blocksPerRow = ceilDiv(image.width, kWindowColumns - 2 * margin);
  const int strips =
      std::max(kBlocksPerMultiprocessor * context.stream.multiprocessors() / blocksPerRow, 1);
  const int rows = std::max(ceilDiv(image.height, strips), 4);
  const int groups = 2 * radius + 1 < 4 * rows ? 0 : (2 * radius + 1) / rows;
  const std::int64_t blocks = std::int64_t{blocksPerRow} * ceilDiv(image.height, rows);
  const std::int64_t summing = groups == 0 ? 0 : blocks + blocksPerRow * (groups - 1);
  using Strips = WindowStrips<T, Sum, Rule::kSquares>;
  const auto totals = context.take<Sum>(summing * Strips::kSumsPerBlock);
  const Strips job{image, radius, margin, blocksPerRow, rows, groups, totals.get()};
  if (summing > 0)
    context.stream.launch(sumGroupsKernel<T, Sum, Rule::kSquares>, {summing, kThreads}, job);
  context.stream.launch(slideKernel<T, Sum, Rule>, {blocks, kThreads}, job, rule, out);
}

template <class T>
void countTiles(Context context, T /*pixel*/, const ImageView& image, loops::EqualisingGrid grid,
                std::uint32_t* counts) {
  const int tiles = grid.tiles * grid.tiles;
  const int slices = ceilDiv(8 * context.stream.multiprocessors(), tiles);
  context.stream.launch(countTilesKernel<T>, {std::int64_t{tiles} * slices, kThreads}, image, grid,
                        slices, counts);
}

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context) {
  return std::make_unique<PortableFilters<Context>>(backend, context);
}

}  // namespace limen::cuda

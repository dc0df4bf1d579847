#pragma once

#include "kernels/cuda/stream.cuh"
#include "kernels/filters.hpp"
#include "kernels/loops/windows.hpp"

// The greatest of a window: down the columns, and then along the rows.

namespace limen::cuda {

/// Pixels in words. With all bits flipped, the greatest is the least.
template <class T>
struct Packed {
  static constexpr int kPixels = 4 / sizeof(T);

  /// The GPU compares halves of words but not bytes. The high byte of a half comes out right
  /// whatever the low one holds, so `even` has the low bytes moved up.
  std::uint32_t odd = 0, even = 0;

  Packed() = default;
  __device__ explicit Packed(std::uint32_t word) : odd(word), even(word << 8) {}

  __device__ Packed operator|(const Packed& other) const {
    Packed greater;
    greater.odd = sizeof(T) == 4 ? max(odd, other.odd) : __vmaxu2(odd, other.odd);
    greater.even = __vmaxu2(even, other.even);
    return greater;
  }

  __device__ std::uint32_t word() const {
    return sizeof(T) == 1 ? __byte_perm(even, odd, 0x7351) : odd;
  }
};

template <class T, int N>
struct Greatest {
  using Words = loops::Block<std::uint32_t, N>;

  Packed<T> parts[N];

  __device__ Greatest operator|(Greatest other) const {
#pragma unroll
    for (int i = 0; i < N; ++i) other.parts[i] = parts[i] | other.parts[i];
    return other;
  }

  __device__ Greatest with(const ImageView& image, int block, int y, std::uint32_t flip) const {
    const Words words = loops::blockAt<std::uint32_t, N>(image, block, replicate(y, image.height));
    Greatest result;
#pragma unroll
    for (int i = 0; i < N; ++i) result.parts[i] = Packed<T>(words[i] ^ flip);
    return *this | result;
  }

  /// Taking the last row again does no harm, and lets the loads go out together.
  template <int AtOnce>
  __device__ Greatest withRows(const ImageView& image, int block, int first, int end,
                               std::uint32_t flip) const {
    Greatest result = *this;
    for (; first < end; first += AtOnce) {
#pragma unroll
      for (int i = 0; i < AtOnce; ++i)
        result = result.with(image, block, min(first + i, end - 1), flip);
    }
    return result;
  }

  __device__ Words words(std::uint32_t flip) const {
    Words result;
    result.fill([&](int i) { return parts[i].word() ^ flip; });
    return result;
  }
};

constexpr int kColumnWords = 2;
constexpr int kRowsPerGroup = 16;

/// The windows of `Rows` rows in a row share a core. Each then needs one more row above it, and one
/// below. A tall core comes from groups of rows, which start where the cores do.
template <class T, int Rows>
struct MaxDown {
  using Column = Greatest<T, kColumnWords>;

  loops::MaxWindow job;
  ImageView groups;

  __device__ int coreOf(int tile) const { return tile * Rows + Rows - 1 - job.radius; }

  __device__ void operator()(int block, int tile) const {
    const auto& [in, out, radius, flip] = job;
    const int top = tile * Rows;
    const int whole = groups.data != nullptr ? (2 * radius + 2 - Rows) / Rows : 0;
    Column above[Rows];
    above[Rows - 1] =
        Column()
            .template withRows<8>(groups, block, tile, tile + whole, 0)
            .template withRows<8>(in, block, coreOf(tile + whole), top + radius + 1, flip);
#pragma unroll
    for (int row = Rows - 2; row >= 0; --row)
      above[row] = above[row + 1].with(in, block, top + row - radius, flip);
    typename Column::Words results[Rows];
    Column below;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (row > 0) below = below.with(in, block, top + row + radius, flip);
      results[row] = (above[row] | below).words(flip);
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (top + row < in.height)
        loops::blockAt<std::uint32_t, kColumnWords>(out, block, top + row) = results[row];
    }
  }
};

template <class T>
struct MaxOfGroups : MaxDown<T, kRowsPerGroup> {
  __device__ void operator()(int block, int group) const {
    loops::blockAt<std::uint32_t, kColumnWords>(this->groups, block, group) =
        Greatest<T, kColumnWords>()
            .template withRows<kRowsPerGroup>(this->job.in, block, this->coreOf(group),
                                              this->coreOf(group + 1), this->job.flip)
            .words(0);
  }
};

constexpr int kLineThreads = 256;
/// A block of threads holds this many words of a row, its margins included.
constexpr int kLineWords = 4 * kLineThreads;

/// Each step triples the width that the line's entries stand for. It first takes in `Rows` rows.
template <class T, int Rows>
__global__ void __launch_bounds__(kLineThreads)
    maxAcrossKernel(loops::MaxWindow job, int marginWords, int blocksPerRow) {
  using Words = loops::Block<std::uint32_t, 4>;
  constexpr int kPixels = Packed<T>::kPixels;
  __shared__ Words lines[2][kLineThreads + 2];
  const int y = blockIdx.x / blocksPerRow;
  const int outputWords = kLineWords - 2 * marginWords;
  const int firstWord = blockIdx.x % blocksPerRow * outputWords;
  const int x = (firstWord - marginWords + 4 * static_cast<int>(threadIdx.x)) * kPixels;
  awaitEarlierKernels();

  Words own{};
  if (x >= 0 && x < job.in.width) {
    own = Greatest<T, 4>()
              .template withRows<Rows>(job.in, x / kPixels / 4, y - Rows / 2, y + Rows / 2 + 1,
                                       job.flip)
              .words(0);
  }
  if (x + 4 * kPixels > job.in.width) {
    own.fill([&](int i) {
      const int inside = min(max(job.in.width - x - i * kPixels, 0), kPixels);
      return own[i] & __funnelshift_lc(~0U, 0, 8 * sizeof(T) * inside);
    });
  }
  lines[0][threadIdx.x] = own;
  __syncthreads();

  int current = 0;
  // The thread's words, from some pixels further on.
  const auto after = [&](int pixels) {
    const int bytes = pixels * sizeof(T);
    const Words* from = lines[current] + min(threadIdx.x + bytes / 16, kLineThreads);
    const auto both =
        bitCast<loops::Block<std::uint32_t, 8>>(loops::Block<Words, 2>{from[0], from[1]});
    Greatest<T, 4> moved;
    const auto startAt = [&](int word) {
#pragma unroll
      for (int i = 0; i < 4; ++i)
        moved.parts[i] = Packed<T>(__funnelshift_r(both[word + i], both[word + i + 1], 8 * bytes));
    };
    switch (bytes / 4 % 4) {
      case 0: startAt(0); break;
      case 1: startAt(1); break;
      case 2: startAt(2); break;
      default: startAt(3);
    }
    return moved;
  };
  const int side = 2 * job.radius + 1;
  int span = 1;
  Greatest<T, 4> greatest = after(0);
  for (; 3 * span < side; span *= 3, current ^= 1) {
    greatest = greatest | after(span) | after(2 * span);
    lines[current ^ 1][threadIdx.x] = greatest.words(0);
    __syncthreads();
  }
  const int word = 4 * threadIdx.x;
  if (word >= outputWords || (firstWord + word) * kPixels >= job.in.width) return;
  const int left = marginWords * kPixels - job.radius;
  loops::blockAt<std::uint32_t, 4>(job.out, (firstWord + word) / 4, y) =
      (after(left) | after(left + (side - span) / 2) | after(left + side - span)).words(job.flip);
}

template <class T, int Rows>
void maxAcross(Context context, const loops::MaxWindow& job) {
  static_assert(2 * roundUp(kMaxWindowRadius, 4) < kLineWords);
  const int marginWords = roundUp<int>(job.radius * sizeof(T), 16) / 4;
  const int blocksPerRow =
      ceilDiv<int>(ceilDiv<std::size_t>(job.in.rowBytes(), 4), kLineWords - 2 * marginWords);
  context.stream.launch(maxAcrossKernel<T, Rows>,
                        {std::int64_t{blocksPerRow} * job.in.height, kLineThreads}, job,
                        marginWords, blocksPerRow);
}

template <class T>
void maxWindow(Context context, T /*pixel*/, const loops::MaxWindow& job) {
  const auto& [in, out, radius, flip] = job;
  if (radius == 1) return maxAcross<T, 3>(context, job);
  if (radius == 2) return maxAcross<T, 5>(context, job);
  const auto allocate = [&](int rows) {
    return Image::allocate(context.pool, Memory::Device, {job.in.width, rows}, job.in.type, 1);
  };
  const auto blocksOf = [&](int rows) {
    return loops::blocksOf<kColumnWords * Packed<T>::kPixels>({job.in.width, rows});
  };
  const Image columns = allocate(in.height);
  const loops::MaxWindow down{in, columns, radius, flip};
  // A tile must not be taller than its windows.
  constexpr int kFewRows = 6;
  if (2 * radius < kRowsPerGroup) {
    context.forEach(blocksOf(ceilDiv(in.height, kFewRows)), MaxDown<T, kFewRows>{down, {}});
  } else {
    const int tiles = ceilDiv(in.height, kRowsPerGroup);
    const Image groups =
        radius < 2 * kRowsPerGroup ? Image() : allocate(tiles + 2 * radius / kRowsPerGroup);
    if (groups) context.forEach(blocksOf(groups.height), MaxOfGroups<T>{{down, groups}});
    context.forEach(blocksOf(tiles), MaxDown<T, kRowsPerGroup>{down, groups});
  }
  maxAcross<T, 1>(context, {columns, out, radius, flip});
}

}  // namespace limen::cuda

#pragma once

#include "kernels/cuda/column_reader.cuh"
#include "kernels/cuda/stream.cuh"
#include "kernels/cuda/window_cores.cuh"
#include "kernels/filters.hpp"

// The greatest of a window along a row. A thread works on a chunk of sixteen bytes.

namespace limen::cuda {

constexpr int kLineThreads = 256;

using Chunk = loops::Block<std::uint32_t, 4>;

template <class T>
constexpr int kChunkPixels = sizeof(Chunk) / sizeof(T);

/// The greatest of `Rows` rows around `y`, as flipped keys, and zero outside the image. A single
/// row is so already, as the columns' pass leaves it.
template <class T, int Rows = 1>
__device__ Chunk chunkAt(const loops::MaxWindow& job, int chunk, int y) {
  const int inside = job.in.width - chunk * kChunkPixels<T>;
  if (chunk < 0 || inside <= 0) return {};
  if constexpr (Rows == 1) {
    return loops::blockAt<std::uint32_t, 4>(job.in, chunk, y);
  } else {
    const ColumnReader<std::uint32_t, 4> load(job.in, 4 * chunk);
    Greatest<T, 4> greatest;
#pragma unroll
    for (int row = -Rows / 2; row <= Rows / 2; ++row)
      greatest = greatest | Greatest<T, 4>::of(load(y + row), job);
    return firstPixels<T>(greatest.words(), inside);
  }
}

template <class T>
__device__ void storeChunk(const loops::MaxWindow& job, int chunk, int y, Chunk keys) {
  loops::blockAt<std::uint32_t, 4>(job.out, chunk, y).fill([&](int i) {
    return job.pixelsOf<T>(keys[i] ^ job.flip);
  });
}

/// What starts this many bytes, modulo 16, into the first of two neighbours.
__device__ inline Chunk straddling(const loops::Block<Chunk, 2>& pair, unsigned bytes) {
  const auto both = bitCast<loops::Block<std::uint32_t, 8>>(pair);
  Chunk moved;
  const auto startAt = [&](int word) {
    moved.fill(
        [&](int i) { return __funnelshift_r(both[word + i], both[word + i + 1], 8 * bytes); });
  };
  switch (bytes / 4 % 4) {
    case 0: startAt(0); break;
    case 1: startAt(1); break;
    case 2: startAt(2); break;
    default: startAt(3);
  }
  return moved;
}

/// For windows narrower than a chunk. Each step triples the width that the line's entries stand
/// for. It first takes in `Rows` rows.
template <class T, int Rows>
__global__ void __launch_bounds__(kLineThreads)
    maxAcrossKernel(loops::MaxWindow job, int blocksPerRow) {
  __shared__ Chunk lines[2][kLineThreads + 2];
  const int y = blockIdx.x / blocksPerRow;
  // The line has a chunk of margin at each end.
  const int chunk = blockIdx.x % blocksPerRow * (kLineThreads - 2) + threadIdx.x;
  awaitEarlierKernels();
  lines[0][threadIdx.x] = chunkAt<T, Rows>(job, chunk - 1, y);
  __syncthreads();

  int current = 0;
  // The thread's chunk, from some pixels further on.
  const auto after = [&](int pixels) {
    const unsigned bytes = pixels * sizeof(T);
    const Chunk* from = lines[current] + threadIdx.x + bytes / sizeof(Chunk);
    return Greatest<T, 4>::of(straddling({from[0], from[1]}, bytes));
  };
  const int side = 2 * job.radius + 1;
  int span = 1;
  Greatest<T, 4> greatest = after(0);
  for (; 3 * span < side; span *= 3, current ^= 1) {
    greatest = greatest | after(span) | after(2 * span);
    lines[current ^ 1][threadIdx.x] = greatest.words();
    __syncthreads();
  }
  if (threadIdx.x >= kLineThreads - 2 || chunk * kChunkPixels<T> >= job.in.width) return;
  const int left = kChunkPixels<T> - job.radius;
  storeChunk<T>(
      job, chunk, y,
      (after(left) | after(left + (side - span) / 2) | after(left + side - span)).words());
}

/// For wider windows. Those of a chunk's pixels share a core, which is some whole chunks and the
/// start of another. Each adds the end of a chunk on the left, and the start of one on the right.
template <class T>
__global__ void __launch_bounds__(kLineThreads)
    maxFarAcrossKernel(loops::MaxWindow job, int blocksPerRow) {
  constexpr int kN = kChunkPixels<T>;
  using Pixels = loops::Block<T, kN>;
  static_assert(2 * kMaxWindowRadius / kN < kLineThreads);
  __shared__ WindowCores<std::uint32_t, 1, 2 * kLineThreads> cores;
  const int y = blockIdx.x / blocksPerRow;
  const int chunk = blockIdx.x % blocksPerRow * kLineThreads + threadIdx.x;
  const int apart = 2 * job.radius / kN;
  const int reach = job.radius * sizeof(T);
  const auto pairAt = [&](int bytes) {
    const int first = chunk + (bytes >> 4);
    return loops::Block<Chunk, 2>{chunkAt<T>(job, first, y), chunkAt<T>(job, first + 1, y)};
  };
  const auto note = [&](int entry, const Chunk& values) {
    cores.note(entry, Greatest<T, 4>::of(values).pixel(),
               Greatest<T, 4>::of(firstPixels<T>(values, 2 * job.radius % kN)).pixel());
  };
  awaitEarlierKernels();
  const bool hasMargin = threadIdx.x < apart;
  const auto leftPair = pairAt(-reach);
  const auto rightPair = pairAt(reach);
  if (hasMargin)
    note(kLineThreads + threadIdx.x, straddling(pairAt(kLineThreads * 16 - reach), -reach));
  const Chunk leftWords = straddling(leftPair, -reach);
  const auto right = bitCast<Pixels>(straddling(rightPair, reach));
  note(threadIdx.x, leftWords);
  std::uint32_t running = cores.greatest(apart, [](auto a, auto b) { return max(a, b); });
  if (chunk * kN >= job.in.width) return;
  const auto left = bitCast<Pixels>(leftWords);
  std::uint32_t toCoreEnd[kN];
#pragma unroll
  for (int i = kN - 1; i >= 0; --i) toCoreEnd[i] = running = max(running, std::uint32_t{left[i]});
  Pixels greatest;
  running = 0;
  greatest.fill(
      [&](int i) { return max(toCoreEnd[i], running = max(running, std::uint32_t{right[i]})); });
  storeChunk<T>(job, chunk, y, bitCast<Chunk>(greatest));
}

template <class T>
void alongRows(Context context, void (*kernel)(loops::MaxWindow, int), int chunksPerBlock,
               const loops::MaxWindow& job) {
  const int blocksPerRow = ceilDiv(job.in.width, chunksPerBlock * kChunkPixels<T>);
  context.stream.launch(kernel, {std::int64_t{blocksPerRow} * job.in.height, kLineThreads}, job,
                        blocksPerRow);
}

template <class T, int Rows>
void maxAcross(Context context, const loops::MaxWindow& job) {
  alongRows<T>(context, maxAcrossKernel<T, Rows>, kLineThreads - 2, job);
}

template <class T>
void maxFarAcross(Context context, const loops::MaxWindow& job) {
  alongRows<T>(context, maxFarAcrossKernel<T>, kLineThreads, job);
}

}  // namespace limen::cuda

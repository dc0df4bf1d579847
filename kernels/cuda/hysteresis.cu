#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/components.cuh"
#include "kernels/cuda/ridge_sink.cuh"

namespace limen::cuda {
namespace {

/// Sixteen bits as sixteen bytes of 0 or 255.
__device__ __forceinline__ uint4 bytesOfBits(std::uint32_t bits) {
  const auto four = [bits](int first) {
    return ((bits >> first & 0xF) * 0x00204081 & 0x01010101) * 0xFF;
  };
  return {four(0), four(4), four(8), four(12)};
}

/// Writes the strong pixels, and the weak ones that are joined to any, as bytes.
__global__ void __launch_bounds__(kLoopThreads)
    writeEdges(Bands<2> bands, BitPlane strong, Forest forest, ThresholdSource thresholds,
               ImageView mask, Totals* totals, EdgeReport* report) {
  const std::uint32_t cell = threadInGrid();
  const int word = cell % bands.bits.words;
  const int band = cell / bands.bits.words;
  awaitEarlierKernels();
  const Cell weak = bands.at(word, band);
  const Cell certain = Bands<2>{strong, true}.at(word, band);
  std::uint32_t kept = 0;
  forest.forEachRoot(cell, weak.any(), [&](int /*run*/, std::uint32_t bits, Node root) {
    kept |= root == 0 ? bits : 0;
  });

  // A pair of lanes writes each word's 32 bytes together, so that stores fill whole sectors.
  // Rows hold an even number of words, so the pair is always in one band.
  const std::uint32_t rows[] = {certain.top | (weak.top & kept),
                                certain.bottom | (weak.bottom & kept)};
  const int half = word % 2;
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const std::uint32_t other = __shfl_xor_sync(kAllLanes, rows[i], 1);
    if (2 * band + i >= mask.height) continue;
    uint4* out = mask.row<uint4>(2 * band + i) + 2 * word - half;
    out[0] = bytesOfBits(half == 0 ? rows[i] : other >> 16);
    out[2] = bytesOfBits(half == 0 ? other : rows[i] >> 16);
  }

  using Reduce = cub::BlockReduce<int, kLoopThreads>;
  __shared__ Reduce::TempStorage storage;
  const int count = Reduce(storage).Sum(__popc(rows[0]) + __popc(rows[1]));
  if (threadIdx.x != 0) return;
  // One atomic both adds this block's count and tells the last block that it is the last.
  constexpr int kCountBits = 36;
  const std::uint64_t own = std::uint64_t{1} << kCountBits | count;
  const std::uint64_t sum =
      atomicAdd(reinterpret_cast<unsigned long long*>(&totals->count), own) + own;
  if (sum >> kCountBits == gridDim.x)
    *report = {thresholds.get(), sum & ((std::uint64_t{1} << kCountBits) - 1)};
}

}  // namespace

void hysteresis(Context context, const Ridges& ridges, ThresholdSource thresholds,
                const ImageView& mask, EdgeReport* report) {
  const std::size_t words = BitPlane::wordsFor(mask.size());
  const auto planes = context.take<std::uint32_t>(2 * words);
  const RidgeSink sink{RidgeSink::Classify,
                       sobelOf(ridges),
                       thresholds,
                       {planes.get(), mask.size()},
                       {planes.get() + words, mask.size()},
                       {}};
  scanRidges(context.stream, ridges, sink);

  const Bands<2> bands{sink.weak, true};
  const Components<2> components(context, bands, sink.strong);
  context.stream.launch(
      writeEdges, {ceilDiv<std::int64_t>(bands.cells(), kLoopThreads), kLoopThreads}, bands,
      sink.strong, components.forest(), thresholds, mask, components.totals(), report);
}

}  // namespace limen::cuda

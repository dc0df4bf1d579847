#include <cub/block/block_reduce.cuh>

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/components.cuh"
#include "kernels/cuda/ridge_sink.cuh"

namespace limen::cuda {
namespace {

/// Sixteen bits as sixteen bytes of 0 or 255.
__device__ __forceinline__ uint4 bytesOfBits(std::uint32_t bits) {
  const auto four = [bits](int first) { return ((bits >> first & 0xF) * 0x00204081 & 0x01010101) * 0xFF; };
  return {four(0), four(4), four(8), four(12)};
}

/// Keeps the runs that are joined to a strong one, and writes them as bytes.
__global__ void __launch_bounds__(kLoopThreads) writeEdges(Bands<2> bands, Forest<std::size_t> forest, ThresholdSource thresholds,
                                                           ImageView mask, Totals* totals, EdgeReport* report) {
  awaitEarlierKernels();
  const std::uint32_t cell = threadInGrid();
  const int word = cell % bands.bits.words;
  const int band = cell / bands.bits.words;
  const auto candidates = bands.at(word, band);
  std::uint32_t kept = 0;
  forEachRun(candidates.any(), [&](int run, std::uint32_t bits) {
    if (forest.rootOf(nodeOf(cell, run)) == 0) kept |= bits;
  });

  const std::uint32_t rows[] = {candidates.top & kept, candidates.bottom & kept};
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    if (2 * band + i >= mask.height) break;
    auto* out = reinterpret_cast<uint4*>(mask.row<std::uint8_t>(2 * band + i) + word * kWordBits);
    out[0] = bytesOfBits(rows[i]);
    out[1] = bytesOfBits(rows[i] >> 16);
  }

  using Reduce = cub::BlockReduce<int, kLoopThreads>;
  __shared__ Reduce::TempStorage storage;
  const int count = Reduce(storage).Sum(__popc(rows[0]) + __popc(rows[1]));
  if (threadIdx.x != 0) return;
  // One atomic both adds this block's count and tells the last block that it is the last.
  constexpr int kCountBits = 36;
  const std::uint64_t own = std::uint64_t{1} << kCountBits | count;
  const std::uint64_t sum = atomicAdd(reinterpret_cast<unsigned long long*>(&totals->count), own) + own;
  if (sum >> kCountBits == gridDim.x) *report = {thresholds.get(), sum & ((std::uint64_t{1} << kCountBits) - 1)};
}

}  // namespace

void hysteresis(Context context, const Ridges& ridges, ThresholdSource thresholds, const ImageView& mask, EdgeReport* report) {
  const std::size_t words = BitPlane::wordsFor(mask.size());
  const auto planes = context.take<std::uint32_t>(2 * words);
  const RidgeSink sink{RidgeSink::Classify, sobelOf(ridges), thresholds, {planes.get(), mask.size()}, {planes.get() + words, mask.size()}, {}};
  scanRidges(context.stream, ridges, sink);

  const Bands<2> bands{sink.candidates, true};
  const Components<2> components(context, bands, sink.strong);
  context.stream.launch(writeEdges, {ceilDiv<std::int64_t>(bands.cells(), kLoopThreads), kLoopThreads}, bands,
                        components.forest(), thresholds, mask, components.totals(), report);
}

}  // namespace limen::cuda

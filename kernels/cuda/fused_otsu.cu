#include <cooperative_groups.h>

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/bit_plane.cuh"
#include "kernels/cuda/octets.cuh"
#include "kernels/cuda/otsu.cuh"

namespace limen::cuda {
namespace {

constexpr int kThreads = 1024;
constexpr int kLevels = 256;
constexpr int kLoadsInFlight = 2;

struct OtsuJob {
  ImageView source;
  ImageView mask;
  PackedGray rule;
  Foreground foreground;
  int keptOctets;  ///< How many of each thread's gray octets wait in shared memory.
  std::uint64_t* histogram;
  std::uint64_t* nextHistogram;
  float* level;
};

/// Rows are contiguous, so the image is walked as one line of octets. While the grid agrees on the
/// level, gray pixels wait in shared memory, and those that do not fit wait in the mask.
__global__ void __launch_bounds__(kThreads) otsuKernel(const __grid_constant__ OtsuJob job) {
  using Gray = Octet<std::uint8_t>;
  extern __shared__ uint2 kept[];
  // A column for each lane, so that no two lanes meet in a bank.
  __shared__ std::uint32_t counts[kLevels][kWarp];
  const bool colour = job.source.channels == 3;
  const unsigned perRow = job.mask.paddedWidth() / kOctet;
  const unsigned octets = perRow * job.mask.height;
  const unsigned step = gridDim.x * kThreads;
  const unsigned first = threadInGrid();
  const int lane = threadIdx.x % kWarp;
  // Only a caller's own images have gaps between their rows, so the division is mostly spared.
  const auto addressIn = [perRow](const ImageView& image, unsigned octet) {
    const int bytes = kOctet * image.channels;
    const std::int64_t gap = image.stride - std::int64_t{perRow} * bytes;
    std::byte* address = image.data + std::size_t{octet} * bytes;
    if (gap != 0) address += octet / perRow * gap;
    return address;
  };
  const auto outAt = [&](unsigned octet) -> uint2& {
    return *reinterpret_cast<uint2*>(addressIn(job.mask, octet));
  };

  awaitEarlierKernels(Next::Late);
  SourceOctet<std::uint8_t> ahead[kLoadsInFlight];
  const auto load = [&](int slot, unsigned octet) {
    if (octet < octets) ahead[slot].load(addressIn(job.source, octet), colour);
  };
#pragma unroll
  for (int slot = 0; slot < kLoadsInFlight; ++slot) load(slot, first + slot * step);
  for (int bin = threadIdx.x / kWarp; bin < kLevels; bin += kThreads / kWarp) counts[bin][lane] = 0;
  if (first < kLevels) job.nextHistogram[first] = 0;
  __syncthreads();

  const bool padded = job.mask.width != job.mask.paddedWidth();
  for (unsigned round = 0; first + round * step < octets; round += kLoadsInFlight) {
#pragma unroll
    for (int slot = 0; slot < kLoadsInFlight; ++slot) {
      const unsigned octet = first + (round + slot) * step;
      if (octet >= octets) break;
      const Gray gray = ahead[slot].gray(colour, job.rule);
      load(slot, octet + kLoadsInFlight * step);
      const unsigned inside = padded ? insideBits(octet % perRow * kOctet, job.mask.width) : 0xFF;
      if (inside == 0xFF) {
#pragma unroll
        for (int i = 0; i < kOctet; ++i) atomicAdd(&counts[gray[i]][lane], 1);
      } else {
#pragma unroll
        for (int i = 0; i < kOctet; ++i) atomicAdd(&counts[gray[i]][lane], inside >> i & 1);
      }
      if (round + slot < job.keptOctets) {
        kept[(round + slot) * kThreads + threadIdx.x] = bitCast<uint2>(gray);
      } else {
        outAt(octet) = bitCast<uint2>(gray);
      }
    }
  }
  __syncthreads();
  if (threadIdx.x < kLevels) {
    std::uint32_t count = 0;
#pragma unroll
    for (int i = 0; i < kWarp; ++i) count += counts[threadIdx.x][(lane + i) % kWarp];
    if (count != 0) addCount(job.histogram + threadIdx.x, count);
  }
  cooperative_groups::this_grid().sync();

  const unsigned bin = threadIdx.x;
  Tally total;
  const float level = Binning().levelOf(
      blockOtsu<kLevels>(OneBin{bin, bin < kLevels ? job.histogram[bin] : 0}, total));
  if (first == 0) *job.level = level;

  const ByteThreshold cut(level, job.foreground);
  const auto write = [&](unsigned octet, uint2 gray) { outAt(octet) = {cut(gray.x), cut(gray.y)}; };
  const int rounds = first < octets ? ceilDiv(octets - first, step) : 0;
  // Backward, because what was written last is likeliest to be in the cache still.
  constexpr int kBatch = 4;
  for (int round = rounds - 1; round >= job.keptOctets; round -= kBatch) {
    uint2 gray[kBatch];
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (round - i >= job.keptOctets) gray[i] = outAt(first + (round - i) * step);
    }
#pragma unroll
    for (int i = 0; i < kBatch; ++i) {
      if (round - i >= job.keptOctets) write(first + (round - i) * step, gray[i]);
    }
  }
  for (int round = 0; round < min(rounds, job.keptOctets); ++round)
    write(first + round * step, kept[round * kThreads + threadIdx.x]);
}

}  // namespace

void FusedOtsu::operator()(Context context, const ImageView& source, GrayRule rule,
                           Foreground foreground, const Threshold& out) {
  constexpr int kBytesPerRound = kThreads * kOctet;
  if (!histograms_) {
    // The rest stays with the L1 cache, which the loads pass through.
    constexpr int kOtherShared = 40 << 10;
    constexpr int kMostKept = 128 << 10;
    keptLimit_ = std::min(deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - kOtherShared,
                          kMostKept) /
                 kBytesPerRound;
    reserveShared(otsuKernel, keptLimit_ * kBytesPerRound);
    histograms_ = context.take<std::uint64_t>(2 * kLevels);
    context.stream.zero(histograms_.get(), 2 * kLevels * sizeof(std::uint64_t));
  }
  const std::int64_t octets = std::int64_t{out.mask.paddedWidth()} * out.mask.height / kOctet;
  const std::int64_t blocks = std::min<std::int64_t>(context.stream.multiprocessors(),
                                                     ceilDiv<std::int64_t>(octets, kThreads));
  const int kept = std::min<std::int64_t>(ceilDiv(octets, blocks * kThreads), keptLimit_);
  const OtsuJob job{source,
                    out.mask,
                    {rule},
                    foreground,
                    kept,
                    histograms_.get() + current_ * kLevels,
                    histograms_.get() + (1 - current_) * kLevels,
                    out.level.get()};
  context.stream.launch(
      otsuKernel, {blocks, kThreads, static_cast<std::size_t>(kept) * kBytesPerRound, true}, job);
  current_ = 1 - current_;
}

}  // namespace limen::cuda

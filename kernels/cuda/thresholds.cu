// Histograms and global thresholds for any pixel type.

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/otsu.cuh"
#include "kernels/cuda/own_pixels.cuh"
#include "kernels/loops/blocks.hpp"

namespace limen::cuda {
namespace {

constexpr int kCountThreads = 1024;

/// There are 2^`groupBits` groups of blocks.
__device__ unsigned groupOf(int groupBits) { return blockIdx.x & ((1U << groupBits) - 1); }

/// Turns colour gray on the way. Of the blocks that read the same pixels, one stores them.
template <class T>
struct ConvertedPixels {
  using Loaded = SourceOctet<T>;
  static constexpr int kLoadsInFlight = 2;

  ImageView gray, source;
  PackedGray rule;
  int groupBits;

  __device__ Loaded load(int x, int y) const {
    Loaded loaded;
    loaded.load(source.row<T>(y) + 3 * x, true);
    return loaded;
  }
  __device__ Octet<T> values(const Loaded& loaded, int x, int y) const {
    const Octet<T> result = loaded.gray(true, rule);
    if (groupOf(groupBits) == 0) octetAt<T>(gray, x, y) = result;
    return result;
  }
};

template <class T>
__global__ void __launch_bounds__(kCountThreads) findRange(ImageView gray, FiniteRange* range) {
  awaitEarlierKernels();
  FiniteRange own;
  forOwnPixels(StoredPixels<T>{gray}, blockIdx.x, gridDim.x,
               [&](T value) { own.add(floatOf(value)); });
  own = sumOfBlock<kCountThreads>(own);
  if (threadIdx.x < kWarp) widenByWarp(range, own);
}

/// Shared memory cannot hold 65,536 counters, so the blocks form groups that each count every
/// pixel whose bin is theirs.
template <class T, template <class> class Pixels>
__global__ void __launch_bounds__(kCountThreads)
    countBins(Pixels<T> pixels, int groupBits, LevelCounts* out, LevelCounts* next) {
  extern __shared__ __align__(16) std::uint32_t counts[];
  const ImageView& gray = pixels.gray;
  const unsigned bins = binCountOf(kPixelTypeOf<T>) >> groupBits;
  const int firstBin = groupOf(groupBits) * bins;
  const unsigned inGroup = blockIdx.x >> groupBits;
  for (unsigned bin = threadIdx.x; bin < bins / 4; bin += kCountThreads)
    reinterpret_cast<uint4*>(counts)[bin] = {};
  __syncthreads();
  awaitEarlierKernels();
  if (threadInGrid() == 0) next->range = {};
  for (int bin = threadInGrid(); bin < kWideBins; bin += gridDim.x * kCountThreads)
    next->counts[bin] = 0;
  const Binning binning(gray.type, out->range);
  forOwnPixels(pixels, inGroup, gridDim.x >> groupBits, [&](T value) {
    const unsigned bin = binning.binOf(value) - firstBin;
    // What is another group's goes to a spare counter, which is quicker than a branch.
    atomicAdd(counts + (sizeof(T) == 1 ? binning.binOf(value) : min(bin, bins)), 1);
  });
  __syncthreads();
  // With the least shared memory, a thread has only this many pairs.
  constexpr int kInFlight = sizeof(T) == 1 ? 1 : 4;
  // One addition carries two counts. Blocks start at different places, so as not to queue.
  const unsigned pairs = bins / 2;
  const auto* ownPairs = reinterpret_cast<const std::uint64_t*>(counts);
  auto* allPairs = reinterpret_cast<std::uint64_t*>(out->counts + firstBin);
  for (unsigned first = threadIdx.x; first < pairs; first += kInFlight * kCountThreads) {
    const auto pairAt = [&](int i) {
      return (first + (i + inGroup) * kCountThreads) & (pairs - 1);
    };
    loops::Block<std::uint64_t, kInFlight> own;
    own.fill([&](int i) { return ownPairs[pairAt(i)]; });
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      if (own[i] != 0) addCount(allPairs + pairAt(i), own[i]);
    }
  }
}

template <class T>
struct MaskBlocks {
  static constexpr int kN = Context::kBlock;

  ImageView gray, out;
  float typedLevel;
  const float* chosenLevel;
  Foreground foreground;

  __device__ void operator()(int block, int y) const {
    const loops::Block<T, kN> values = loops::blockAt<T, kN>(gray, block, y);
    const float level = chosenLevel != nullptr ? *chosenLevel : typedLevel;
    if constexpr (sizeof(T) == 1) {
      const ByteThreshold cut(level, foreground);
      const auto words = bitCast<uint4>(values);
      out.row<uint4>(y)[block] = {cut(words.x), cut(words.y), cut(words.z), cut(words.w)};
    } else {
      loops::blockAt<std::uint8_t, kN>(out, block, y).fill([&](int i) {
        return loops::maskValue(isForeground(floatOf(values[i]), level, foreground));
      });
    }
  }
};

void applyLevel(Context context, const ImageView& gray, float typedLevel, const float* chosenLevel,
                Foreground foreground, const ImageView& out) {
  withPixelType(gray.type, [&]<class T>(T) {
    context.forEach(loops::blocksOf<Context::kBlock>(gray.size()),
                    MaskBlocks<T>{gray, out, typedLevel, chosenLevel, foreground});
  });
}

struct ReportLevel {
  PixelType type;
  const LevelCounts* counts;
  float* onDevice;
  float* report;

  __device__ void operator()(const Split& split) const {
    *report = *onDevice = Binning(type, counts->range).levelOf(split);
  }
};

}  // namespace

void widenRange(Context context, const ImageView& gray, FiniteRange* range) {
  withPixelType(gray.type, [&]<class T>(T) {
    context.stream.launch(findRange<T>, {context.stream.multiprocessors(), kCountThreads}, gray,
                          range);
  });
}

template <class T, template <class> class Pixels>
std::shared_ptr<LevelCounts> LevelCounter::count(Context context, Pixels<T> pixels) {
  constexpr int kAllBytes = binCountOf(kPixelTypeOf<T>) * sizeof(std::uint32_t);
  constexpr int kSpareBytes = sizeof(std::uint32_t);
  static const int kGroupBits = [] {
    const int available = deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    int bits = 0;
    while ((kAllBytes >> bits) + kSpareBytes > available) ++bits;
    reserveShared(countBins<T, Pixels>, (kAllBytes >> bits) + kSpareBytes);
    return bits;
  }();
  if constexpr (requires { pixels.groupBits; }) pixels.groupBits = kGroupBits;
  const Stream& stream = context.stream;
  auto next = context.take<LevelCounts>();
  auto counts = std::move(cleared_);
  if (!counts) {
    counts = context.take<LevelCounts>();
    stream.zero(counts.get(), sizeof(LevelCounts));
  }
  if constexpr (std::is_floating_point_v<T>) widenRange(context, pixels.gray, &counts->range);
  const int blocks = std::max(stream.multiprocessors() >> kGroupBits, 2) << kGroupBits;
  stream.launch(
      countBins<T, Pixels>,
      {blocks, kCountThreads, static_cast<std::size_t>(kAllBytes >> kGroupBits) + kSpareBytes},
      pixels, kGroupBits, counts.get(), next.get());
  cleared_ = std::move(next);
  return counts;
}

std::shared_ptr<LevelCounts> LevelCounter::operator()(Context context, const ImageView& gray) {
  return withPixelType(gray.type,
                       [&]<class T>(T) { return count(context, StoredPixels<T>{gray}); });
}

std::shared_ptr<LevelCounts> LevelCounter::operator()(Context context, const ImageView& source,
                                                      GrayRule rule, const ImageView& gray) {
  return count(context, ConvertedPixels<std::uint16_t>{gray, source, {rule}, 0});
}

void mask(Context context, const ImageView& gray, float level, Foreground foreground,
          const ImageView& out) {
  applyLevel(context, gray, level, nullptr, foreground, out);
}

void maskAt(Context context, const ImageView& gray, const float* level, Foreground foreground,
            const ImageView& out) {
  applyLevel(context, gray, kNaN, level, foreground, out);
}

void chooseOtsu(Context context, PixelType type, const LevelCounts* counts, float* level,
                float* report) {
  withOtsuSplit<BinIsLevel>(context, counts->counts, binCountOf(type),
                            ReportLevel{type, counts, level, report});
}

}  // namespace limen::cuda

#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/bit_plane.cuh"
#include "kernels/cuda/octets.cuh"
#include "kernels/cuda/stream.cuh"

namespace limen::cuda {

/// What a pass over the ridges is for.
struct RidgeSink {
  enum Purpose { Classify, Store, FindPeak, Count };

  Purpose purpose;
  Sobel sobel;
  ThresholdSource thresholds;  ///< Classify, with the two planes.
  BitPlane weak;
  BitPlane strong;
  ImageView stored;               ///< Store.
  RidgeSurvey* survey = nullptr;  ///< FindPeak and Count.
};

void scanRidges(const Stream& stream, const Ridges& ridges, const RidgeSink& sink);

/// The fused kernel, compiled in one file for each pixel type.
template <class T>
void scanChain(const Stream& stream, const RidgeChain& chain, const RidgeSink& sink);

/// A bit for each of eight values that is negative. `value(i)` is a number of 32 or 64 bits.
template <class Value>
__device__ __forceinline__ unsigned negativeBits(Value value, int first = 0) {
  unsigned bits = 0;
#pragma unroll
  for (int i = kOctet - 1; i >= first; --i) {
    const auto number = value(i);
    using Bits = std::conditional_t<sizeof number == 4, std::uint32_t, std::uint64_t>;
    bits = __funnelshift_l(bitCast<Bits>(number) >> (8 * sizeof number - 32), bits, 1);
  }
  return bits;
}

// One thread's end of a sink. All threads of a block construct one, and call `finish`. `write`
// takes eight magnitudes, with a bit for each that is a ridge above `floor`.

template <class T, class Magnitude>
class Classifier {
 public:
  __device__ explicit Classifier(const RidgeSink& sink)
      : sink_(sink), low_(cut(sink.thresholds.get().low)), high_(cut(sink.thresholds.get().high)) {}

  __device__ Magnitude floor() const { return low_; }
  __device__ void finish() const {}

  __device__ __forceinline__ void write(int x, int y, const Magnitude* magnitudes,
                                        unsigned ridges) const {
    const unsigned strong =
        ridges == 0 ? 0 : ridges & negativeBits([&](int i) { return high_ - magnitudes[i]; });
    const std::uint32_t octet = sink_.weak.octetIndex(x, y);
    sink_.weak.octets()[octet] = ridges ^ strong;
    sink_.strong.octets()[octet] = strong;
  }

 private:
  __device__ Magnitude cut(double threshold) const {
    using Exact = std::conditional_t<sizeof(Magnitude) == 4, std::int32_t, Magnitude>;
    return magnitudeCut<Exact>(threshold, sink_.sobel);
  }

  const RidgeSink& sink_;
  Magnitude low_;
  Magnitude high_;
};

/// For the purposes that need every ridge's magnitude.
template <class T, class Magnitude>
class Recorder {
 public:
  __device__ explicit Recorder(const RidgeSink& sink) : sink_(sink) {
    if (sink.purpose != RidgeSink::Count) return;
    if constexpr (std::is_floating_point_v<T>) scale_ = sink.survey->scale(sink.sobel.squared());
    for (int bin = threadIdx.x; bin < kSharedBins; bin += blockDim.x) sharedCounts()[bin] = 0;
    __syncthreads();
  }

  __device__ static Magnitude floor() { return 0; }

  __device__ __forceinline__ void write(int x, int y, const Magnitude* magnitudes,
                                        unsigned ridges) {
    if (sink_.purpose == RidgeSink::Count) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) count(magnitudes[i], ridges >> i & 1);
      return;
    }
    Octet<MagnitudeOf<T>> kept;
#pragma unroll
    for (int i = 0; i < kOctet; ++i) kept[i] = (ridges >> i & 1) != 0 ? magnitudes[i] : 0;
    if (sink_.purpose == RidgeSink::Store) {
      octetAt<MagnitudeOf<T>>(sink_.stored, x, y) = kept;
    } else if constexpr (std::is_floating_point_v<T>) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) peak_ = fmax(peak_, kept[i]);
    }
  }

  __device__ void finish() const {
    if (sink_.purpose == RidgeSink::Count) {
      __syncthreads();
      for (int bin = threadIdx.x; bin < kSharedBins; bin += blockDim.x) {
        if (sharedCounts()[bin] != 0) addCount(sink_.survey->counts + bin, sharedCounts()[bin]);
      }
    } else if (sink_.purpose == RidgeSink::FindPeak && peak_ > __ldcg(&sink_.survey->peak)) {
      // Doubles that are not negative sort as their bits do.
      atomicMax(reinterpret_cast<long long*>(&sink_.survey->peak), __double_as_longlong(peak_));
    }
  }

 private:
  /// The weakest ridges are by far the commonest, so their bins are counted within the block.
  static constexpr int kSharedBins = sizeof(T) == 1 ? RidgeBins::countFor(PixelType::U8, 3) : 4096;

  __device__ static std::uint32_t* sharedCounts() {
    __shared__ std::uint32_t counts[kSharedBins];
    return counts;
  }

  __device__ __forceinline__ void count(Magnitude magnitude, bool isRidge) const {
    const std::uint32_t level = ridgeLevel(magnitude, sink_.sobel.squared(), scale_);
    constexpr bool kAllShared = std::is_same_v<Magnitude, float>;
    if (isRidge && (kAllShared || level < kSharedBins)) {
      atomicAdd(sharedCounts() + level, 1);
    } else if (isRidge) {
      addCount(sink_.survey->counts + RidgeBins::binOf(level), 1);
    }
  }

  const RidgeSink& sink_;
  double scale_ = 1;
  double peak_ = 0;
};

}  // namespace limen::cuda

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
  BitPlane candidates;
  BitPlane strong;
  ImageView stored;               ///< Store.
  RidgeSurvey* survey = nullptr;  ///< FindPeak and Count.
};

void scanRidges(const Stream& stream, const Ridges& ridges, const RidgeSink& sink);

/// The fused kernel, compiled in one file for each pixel type.
template <class T>
void scanChain(const Stream& stream, const RidgeChain& chain, const RidgeSink& sink);

/// One thread's end of a sink. All threads of a block construct it, and call `finish`.
template <class T, class Magnitude>
class RidgeWriter {
 public:
  __device__ explicit RidgeWriter(const RidgeSink& sink) : sink_(sink) {
    if (sink.purpose == RidgeSink::Classify) {
      const Thresholds thresholds = sink.thresholds.get();
      low_ = magnitudeCut<Magnitude>(thresholds.low, sink.sobel);
      high_ = magnitudeCut<Magnitude>(thresholds.high, sink.sobel);
    } else if (sink.purpose == RidgeSink::Count) {
      if constexpr (std::is_floating_point_v<T>) scale_ = sink.survey->scale(sink.sobel.squared());
      for (int bin = threadIdx.x; bin < kSharedBins; bin += blockDim.x) sharedCounts()[bin] = 0;
      __syncthreads();
    }
  }

  /// Magnitudes up to this are of no interest.
  __device__ Magnitude floor() const { return low_; }

  /// `ridges` has a bit for each of the eight magnitudes that is a ridge above the floor.
  __device__ __forceinline__ void write(int x, int y, const Magnitude* magnitudes, unsigned ridges) {
    if (sink_.purpose == RidgeSink::Classify) {
      unsigned strong = 0;
#pragma unroll
      for (int i = 0; i < kOctet; ++i) strong |= magnitudes[i] > high_ ? 1U << i : 0;
      sink_.candidates.octet(x, y) = ridges;
      sink_.strong.octet(x, y) = ridges & strong;
      return;
    }
    Octet<MagnitudeOf<T>> kept;
#pragma unroll
    for (int i = 0; i < kOctet; ++i) kept[i] = (ridges >> i & 1) != 0 ? magnitudes[i] : 0;
    if (sink_.purpose == RidgeSink::Store) {
      octetAt<MagnitudeOf<T>>(sink_.stored, x, y) = kept;
    } else if (sink_.purpose == RidgeSink::Count) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        if ((ridges >> i & 1) != 0) count(kept[i]);
      }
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
  static constexpr int kSharedBins = 2048;

  __device__ static std::uint32_t* sharedCounts() {
    __shared__ std::uint32_t counts[kSharedBins];
    return counts;
  }

  __device__ __forceinline__ void count(MagnitudeOf<T> magnitude) const {
    const int bin = RidgeBins::binOf(ridgeLevel(magnitude, sink_.sobel.squared(), scale_));
    if (bin < kSharedBins) {
      atomicAdd(sharedCounts() + bin, 1);
    } else {
      addCount(sink_.survey->counts + bin, 1);
    }
  }

  const RidgeSink& sink_;
  Magnitude low_ = 0;
  Magnitude high_ = 0;
  double scale_ = 1;
  double peak_ = 0;
};

}  // namespace limen::cuda

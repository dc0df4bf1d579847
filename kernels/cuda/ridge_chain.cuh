#pragma once

#include "kernels/cuda/blurred_rows.cuh"
#include "kernels/cuda/ridge_sink.cuh"
#include "kernels/rules/thinning.hpp"

// The fused kernel: from the source's pixels to its ridges.

namespace limen::cuda {

/// The first and last lane of a warp only supply their neighbours' borders.
constexpr int kStripWidth = (kWarp - 2) * kOctet;

/// The quickest types that are exact. Floats run at twice the rate of integers, and hold whole
/// numbers up to 2^24; doubles are slow on most cards.
template <class T, int Aperture>
struct ChainTypes {
  static constexpr bool kFitsFloat = sizeof(T) == 1 && Aperture == 3;
  using Sum = std::conditional_t<kFitsFloat, float, SobelSum<T>>;
  using Magnitude =
      std::conditional_t<kFitsFloat, float,
                         std::conditional_t<sizeof(T) == 2, std::int64_t, MagnitudeOf<T>>>;
};

/// Negative if exactly one of two numbers, neither of them zero, is.
template <class G>
__device__ __forceinline__ G signOfProduct(G a, G b) {
  if constexpr (std::is_floating_point_v<G>) {
    return a * b;  // Even if it underflows, its sign is right.
  } else {
    return a ^ b;
  }
}

/// Sobel on a lane's pixels, row after row.
template <class T, int Radius, int Aperture>
class GradientRows {
 public:
  using Sum = typename ChainTypes<T, Aperture>::Sum;

  /// `next` will give the rows from `y` on.
  __device__ GradientRows(const ChainSource<T>& source, int x, int y)
      : border_(x, source.image.width, kHalf,
                [](int index, int size) { return replicate(index, size); }),
        blurredRows_(source, x, max(y - kHalf, 0)),
        height_(source.image.height),
        newestY_(y - kHalf - 1) {
#pragma unroll 1
    for (int i = 1; i < Aperture; ++i) {
      slide();
      // Above the image the first row stays, which replicates it.
      if (i == 1 || newestY_ > 0) blurNewest();
    }
  }

  __device__ __forceinline__ void next(Octet<Sum>& gx, Octet<Sum>& gy) {
    slide();
    blurNewest();
    Haloed<kHalf, Sum> smoothed;
    Haloed<kHalf, Sum> derived;
#pragma unroll
    for (int i = -kHalf; i < kOctet + kHalf; ++i) {
      const auto column = [&](int dy) { return window_[kHalf + dy][i]; };
      smoothed[i] = smooth<Aperture, kFitsFloat>(column);
      derived[i] = derive<Aperture>(column);
    }
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      gx[i] = scaleGradient<Aperture>(derive<Aperture>([&](int dx) { return smoothed[i + dx]; }));
      gy[i] = scaleGradient<Aperture>(
          smooth<Aperture, kFitsFloat>([&](int dx) { return derived[i + dx]; }));
    }
  }

 private:
  static constexpr int kHalf = Aperture / 2;
  static constexpr bool kFitsFloat = ChainTypes<T, Aperture>::kFitsFloat;

  __device__ __forceinline__ void slide() {
#pragma unroll
    for (int i = 1; i < Aperture; ++i) window_[i - 1] = window_[i];
    ++newestY_;
  }

  __device__ __forceinline__ void blurNewest() {
    Octet<Sum> row = blurredRows_.next();
    // One rare branch for both borders. By itself the copy would become a select in every row.
    const bool belowImage = newestY_ >= height_;
    if (belowImage || border_.needed()) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) row[i] = belowImage ? window_[Aperture - 2][i] : row[i];
      border_.apply(row);
    }
#pragma unroll
    for (int i = 0; i < kOctet; ++i) window_[Aperture - 1][i] = row[i];
    window_[Aperture - 1].exchange();
  }

  ColumnBorder border_;
  BlurredRows<T, Radius, Sum> blurredRows_;
  int height_;
  int newestY_;
  Haloed<kHalf, Sum> window_[Aperture]{};
};

/// Thinning compares by subtracting, and gathers the signs of eight pixels into a word. The rest is
/// logic on words. It is skipped for rows in which a warp has no magnitude above the writer's
/// floor.
template <class T, int Radius, int Aperture, class Writer>
__device__ __forceinline__ void walkStrip(const ChainSource<T>& source, bool squared, int x,
                                          int first, int end, Writer& writer) {
  using Types = ChainTypes<T, Aperture>;
  using Magnitude = typename Types::Magnitude;
  const int lane = threadIdx.x % kWarp;
  const bool writes = lane != 0 && lane != kWarp - 1 && x < source.image.paddedWidth();
  const unsigned inside = insideBits(x, source.image.width);
  const bool atBorder = __any_sync(kAllLanes, inside != 0xFF);

  const int top = max(first - 1, 0);
  GradientRows<T, Radius, Aperture> gradient(source, x, top);
  Haloed<1, Magnitude> above{};
  Haloed<1, Magnitude> centre{};
  Sector<unsigned> sector{};
  unsigned passing = 0;

  const auto step = [&](int y) {
    Octet<typename Types::Sum> gx;
    Octet<typename Types::Sum> gy;
    gradient.next(gx, gy);
    Haloed<1, Magnitude> below;
    if (squared) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) below[i] = magnitude<Magnitude>(gx[i], gy[i], true);
    } else {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) below[i] = magnitude<Magnitude>(gx[i], gy[i], false);
    }
    const bool rowInside = y < source.image.height;
    if (atBorder || !rowInside) {
      const unsigned kept = rowInside ? inside : 0;
#pragma unroll
      for (int i = 0; i < kOctet; ++i) below[i] = (kept >> i & 1) != 0 ? below[i] : 0;
    }
    below.exchange();

    if (passing != 0) {
      const unsigned beatsLeft = negativeBits([&](int i) { return centre[i] - centre[i + 1]; }, -1);
      passing &= isRidge<unsigned>(
          sector,
          {beatsLeft, beatsLeft >> 1, negativeBits([&](int i) { return above[i] - centre[i]; }),
           negativeBits([&](int i) { return centre[i] - below[i]; }),
           negativeBits([&](int i) { return max(above[i + 1], below[i - 1]) - centre[i]; }),
           negativeBits([&](int i) { return max(above[i - 1], below[i + 1]) - centre[i]; })});
    }
    if (writes && y > first) writer.write(x, y - 1, &centre[0], passing);

    passing = writes && y >= first && y < end
                  ? negativeBits([&](int i) { return writer.floor() - below[i]; })
                  : 0;
    if (passing != 0) {
      sector = {negativeBits([&](int i) { return horizontalMargin<Magnitude>(gx[i], gy[i]); }),
                negativeBits([&](int i) { return verticalMargin<Magnitude>(gx[i], gy[i]); }),
                negativeBits([&](int i) { return signOfProduct(gx[i], gy[i]); })};
    }
    above = centre;
    centre = below;
  };
  // Three steps bring every row of the windows back to its own registers. They are spelled out
  // because nvcc 13.0 drops the remainder of this loop under `#pragma unroll 3`.
  constexpr int kSteps = Types::kFitsFloat ? 3 : 1;
#pragma unroll 1
  for (int y = top;; y += kSteps) {
#pragma unroll
    for (int i = 0; i < kSteps; ++i) {
      step(y + i);
      if (y + i == end) return;
    }
  }
}

template <class T, int Radius, int Aperture, template <class, class> class Writer>
__global__ void __launch_bounds__(kChainWarps* kWarp, ChainTypes<T, Aperture>::kFitsFloat ? 4 : 2)
    chainKernel(const __grid_constant__ ChainSource<T> source,
                const __grid_constant__ RidgeSink sink, int strips, int rowsPerWarp) {
  // Through a shuffle, the compiler knows that this is the same in every lane.
  const unsigned warp = __shfl_sync(kAllLanes, blockIdx.x * kChainWarps + threadIdx.x / kWarp, 0);
  const int x = warp % strips * kStripWidth + (static_cast<int>(threadIdx.x % kWarp) - 1) * kOctet;
  const int first = warp / strips * rowsPerWarp;
  awaitEarlierKernels(Next::Late);
  Writer<T, typename ChainTypes<T, Aperture>::Magnitude> writer(sink);
  if (first < source.image.height) {
    walkStrip<T, Radius, Aperture>(source, sink.sobel.squared(), x, first,
                                   min(first + rowsPerWarp, source.image.height), writer);
  }
  writer.finish();
}

template <class T, int Radius, int Aperture, template <class, class> class Writer>
void launchChain(const Stream& stream, const ChainSource<T>& source, const RidgeSink& sink) {
  constexpr auto kKernel = chainKernel<T, Radius, Aperture, Writer>;
  static const int kResidentBlocks = [] {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
              &blocks, chainKernel<T, Radius, Aperture, Writer>, kChainWarps * kWarp, 0),
          "plan a kernel");
    return blocks;
  }();
  // Tall strips repeat fewer border rows. They are as tall as fills the card a whole number of
  // times.
  constexpr int kLeastRows = 3;
  constexpr int kMostRows = 96;
  const int height = source.image.height;
  const int strips = ceilDiv(source.image.paddedWidth(), kStripWidth);
  const std::int64_t resident =
      std::int64_t{stream.multiprocessors()} * kResidentBlocks * kChainWarps;
  const std::int64_t waves = ceilDiv(std::int64_t{strips} * ceilDiv(height, kMostRows), resident);
  const int rowsPerWarp = std::max(ceilDiv<int>(height, waves * resident / strips), kLeastRows);
  const std::int64_t warps = std::int64_t{strips} * ceilDiv(height, rowsPerWarp);
  stream.launch(kKernel, {ceilDiv<std::int64_t>(warps, kChainWarps), kChainWarps * kWarp}, source,
                sink, strips, rowsPerWarp);
}

template <class T>
void scanChain(const Stream& stream, const RidgeChain& chain, const RidgeSink& sink) {
  const ChainSource<T> source(chain);
  withAperture(chain.sobel.aperture, [&](auto aperture) {
    constexpr int kAperture = decltype(aperture)::value;
    const bool blurs = chain.taps.radius() > 0;
    const auto classify = blurs ? launchChain<T, kFusedRadius, kAperture, Classifier>
                                : launchChain<T, 0, kAperture, Classifier>;
    const auto record = blurs ? launchChain<T, kFusedRadius, kAperture, Recorder>
                              : launchChain<T, 0, kAperture, Recorder>;
    (sink.purpose == RidgeSink::Classify ? classify : record)(stream, source, sink);
  });
}

}  // namespace limen::cuda

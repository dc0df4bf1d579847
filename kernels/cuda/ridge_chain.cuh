#pragma once

#include "kernels/cuda/blurred_rows.cuh"
#include "kernels/cuda/ridge_sink.cuh"
#include "kernels/rules/thinning.hpp"

// The fused kernel: from the source's pixels to its ridges.

namespace limen::cuda {

/// The first and last lane of a warp only supply their neighbours' borders.
constexpr int kStripWidth = (kWarp - 2) * kOctet;

/// Doubles are slow on most cards, and 64-bit integers give 16-bit images the same results.
template <class T>
using FastMagnitude = std::conditional_t<std::is_same_v<T, std::uint16_t>, std::int64_t, MagnitudeOf<T>>;

template <class T, int Radius, int Aperture>
__device__ __forceinline__ void walkStrip(const ChainSource<T>& source, bool squared, int x, int first, int end,
                                          RidgeWriter<T, FastMagnitude<T>>& writer) {
  using Sum = SobelSum<T>;
  using Magnitude = FastMagnitude<T>;
  constexpr int kHalf = Aperture / 2;
  const int height = source.image.height;
  const int lane = threadIdx.x % kWarp;
  const bool writes = lane != 0 && lane != kWarp - 1 && x < source.image.paddedWidth();
  const unsigned inside = insideBits(x, source.image.width);
  const bool atBorder = __any_sync(kAllLanes, inside != 0xFF);
  const ColumnBorder border(x, source.image.width, kHalf, [](int index, int size) { return replicate(index, size); });

  const int top = first - 1 - kHalf;
  BlurredRows<T, Radius> blurredRows(source, x, max(top, 0));
  Haloed<kHalf, Sum> blurred[Aperture]{};
  Haloed<1, Magnitude> magnitudes[3]{};
  Octet<Sum> gx{};
  Octet<Sum> gy{};

#pragma unroll(sizeof(T) == 1 && Aperture == 3 ? 3 : 1)
  for (int y = top; y <= end + kHalf; ++y) {
#pragma unroll
    for (int i = 1; i < Aperture; ++i) blurred[i - 1] = blurred[i];
    // Outside the image the newest row stays, which replicates it.
    if (y == top || (y > 0 && y < height)) {
      Octet<Sum> row = blurredRows.next();
      border.apply(row);
#pragma unroll
      for (int i = 0; i < kOctet; ++i) blurred[Aperture - 1][i] = row[i];
      blurred[Aperture - 1].exchange();
    }
    const int gradientY = y - kHalf;
    if (gradientY < first - 1) continue;

    Haloed<kHalf, Sum> smoothed;
    Haloed<kHalf, Sum> derived;
#pragma unroll
    for (int i = -kHalf; i < kOctet + kHalf; ++i) {
      const auto column = [&](int dy) { return blurred[kHalf + dy][i]; };
      smoothed[i] = smooth<Aperture>(column);
      derived[i] = derive<Aperture>(column);
    }
    const Octet<Sum> centreGx = gx;
    const Octet<Sum> centreGy = gy;
    magnitudes[0] = magnitudes[1];
    magnitudes[1] = magnitudes[2];
    Haloed<1, Magnitude>& below = magnitudes[2];
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      gx[i] = scaleGradient<Aperture>(derive<Aperture>([&](int dx) { return smoothed[i + dx]; }));
      gy[i] = scaleGradient<Aperture>(smooth<Aperture>([&](int dx) { return derived[i + dx]; }));
    }
    if (squared) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) below[i] = magnitude<Magnitude>(gx[i], gy[i], true);
    } else {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) below[i] = magnitude<Magnitude>(gx[i], gy[i], false);
    }
    const bool rowInside = gradientY >= 0 && gradientY < height;
    if (atBorder || !rowInside) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) below[i] = rowInside && (inside >> i & 1) != 0 ? below[i] : 0;
    }
    below.exchange();
    if (gradientY <= first) continue;

    const Haloed<1, Magnitude>& centre = magnitudes[1];
    Magnitude greatest = centre[0];
#pragma unroll
    for (int i = 1; i < kOctet; ++i) greatest = max(greatest, centre[i]);
    unsigned ridges = 0;
    if (greatest > writer.floor()) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        const bool ridge = isRidge(sectorOf<Magnitude>(centreGx[i], centreGy[i]), [&](int dx, int dy) { return magnitudes[1 + dy][i + dx]; });
        ridges |= ridge && centre[i] > writer.floor() ? 1U << i : 0;
      }
    }
    if (writes) writer.write(x, gradientY - 1, &centre[0], ridges);
  }
}

template <class T, int Radius, int Aperture>
__global__ void __launch_bounds__(kChainWarps * kWarp, sizeof(T) == 1 && Aperture == 3 ? 4 : 2)
    chainKernel(const __grid_constant__ ChainSource<T> source, const __grid_constant__ RidgeSink sink, int strips, int rowsPerWarp) {
  awaitEarlierKernels();
  RidgeWriter<T, FastMagnitude<T>> writer(sink);
  // Through a shuffle, the compiler knows that this is the same in every lane.
  const int warp = __shfl_sync(kAllLanes, blockIdx.x * kChainWarps + threadIdx.x / kWarp, 0);
  const int x = warp % strips * kStripWidth + (static_cast<int>(threadIdx.x % kWarp) - 1) * kOctet;
  const int first = warp / strips * rowsPerWarp;
  if (first < source.image.height) {
    walkStrip<T, Radius, Aperture>(source, sink.sobel.squared(), x, first, min(first + rowsPerWarp, source.image.height), writer);
  }
  writer.finish();
}

template <class T, int Radius, int Aperture>
void launchChain(const Stream& stream, const ChainSource<T>& source, const RidgeSink& sink) {
  constexpr auto kKernel = chainKernel<T, Radius, Aperture>;
  static const int kResidentBlocks = [] {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, chainKernel<T, Radius, Aperture>, kChainWarps * kWarp, 0), "plan a kernel");
    return blocks;
  }();
  // Tall strips repeat fewer border rows. They are as tall as fills the card a whole number of times.
  constexpr int kLeastRows = 3;
  constexpr int kMostRows = 96;
  const int height = source.image.height;
  const int strips = ceilDiv(source.image.paddedWidth(), kStripWidth);
  const std::int64_t resident = std::int64_t{stream.multiprocessors()} * kResidentBlocks * kChainWarps;
  const std::int64_t waves = ceilDiv(std::int64_t{strips} * ceilDiv(height, kMostRows), resident);
  const int rowsPerWarp = std::max(ceilDiv<int>(height, waves * resident / strips), kLeastRows);
  const std::int64_t warps = std::int64_t{strips} * ceilDiv(height, rowsPerWarp);
  stream.launch(kKernel, {ceilDiv<std::int64_t>(warps, kChainWarps), kChainWarps * kWarp}, source, sink, strips, rowsPerWarp);
}

template <class T>
void scanChain(const Stream& stream, const RidgeChain& chain, const RidgeSink& sink) {
  ChainSource<T> source{chain.source, chain.gray, {}};
  std::copy(chain.taps.weights.begin(), chain.taps.weights.end(), source.taps);
  withAperture(chain.sobel.aperture, [&](auto aperture) {
    constexpr int kAperture = decltype(aperture)::value;
    if (chain.taps.radius() == 0) return launchChain<T, 0, kAperture>(stream, source, sink);
    launchChain<T, kFusedRadius, kAperture>(stream, source, sink);
  });
}

}  // namespace limen::cuda

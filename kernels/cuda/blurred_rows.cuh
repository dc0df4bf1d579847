#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/octets.cuh"
#include "kernels/cuda/stream.cuh"

// The first half of the fused kernel: a warp walks down a strip of the source, eight pixels a
// lane, and turns it into blurred rows without leaving its registers.

namespace limen::cuda {

constexpr int kChainWarps = 4;
constexpr int kFusedRadius = 2;

/// The values that the lanes on either side hold, joined to a lane's own.
template <int Halo, class V>
struct Haloed {
  V values[kOctet + 2 * Halo];

  __device__ V& operator[](int i) { return values[i + Halo]; }
  __device__ const V& operator[](int i) const { return values[i + Halo]; }

  __device__ __forceinline__ void exchange() {
#pragma unroll
    for (int i = 0; i < Halo; ++i) {
      (*this)[-1 - i] = __shfl_up_sync(kAllLanes, (*this)[kOctet - 1 - i], 1);
      (*this)[kOctet + i] = __shfl_down_sync(kAllLanes, (*this)[i], 1);
    }
  }
};

/// Applies a stage's border rule to the columns just outside the image, in the warps that hold any.
class ColumnBorder {
 public:
  template <class Rule>
  __device__ ColumnBorder(int x, int width, int reach, Rule rule) {
    const int lane = threadIdx.x % kWarp;
    const int warpX = x - lane * kOctet;
    const int outside = lane < reach ? -1 - lane : width + lane - reach;
    if (lane < 2 * reach && outside >= warpX && outside < warpX + kWarp * kOctet) {
      const int from = rule(outside, width) - warpX;
      if (from >= 0) move_ = from << 8 | (outside - warpX);
    }
    needed_ = __any_sync(kAllLanes, move_ >= 0);
  }

  __device__ bool needed() const { return needed_; }

  template <class V>
  __device__ __forceinline__ void apply(Octet<V>& values) const {
    __shared__ Octet<V> rows[kChainWarps][kWarp];
    Octet<V>* row = rows[threadIdx.x / kWarp];
    row[threadIdx.x % kWarp] = values;
    __syncwarp();
    if (move_ >= 0) reinterpret_cast<V*>(row)[move_ & 0xFF] = reinterpret_cast<V*>(row)[move_ >> 8];
    __syncwarp();
    values = row[threadIdx.x % kWarp];
  }

 private:
  int move_ = -1;
  bool needed_;
};

template <class T>
struct ChainSource {
  ImageView image;
  PackedGray gray;
  BlurSum<T> taps[kFusedRadius + 1]{};
  /// For 8-bit pixels, whose sums come in pairs: the taps on the pair before, the pixel's own and
  /// the one after. Each has two for an even pixel, then two for an odd one.
  std::uint32_t pairTaps[3]{};

  explicit ChainSource(const RidgeChain& chain) : image(chain.source), gray{chain.gray} {
    std::copy(chain.taps.weights.begin(), chain.taps.weights.end(), taps);
    if constexpr (sizeof(T) == 1) {
      pairTaps[0] = taps[2] | taps[1] << 8 | taps[2] << 24;
      pairTaps[1] = taps[0] | taps[1] << 8 | taps[1] << 16 | taps[0] << 24;
      pairTaps[2] = taps[2] | taps[1] << 16 | taps[2] << 24;
    }
  }
};

/// Pixels come out as `Sum`. 8-bit ones as floats have a constant added, which no gradient sees.
template <class T, int Radius, class Sum>
class BlurredRows {
 public:
  /// `next` will return the rows from `y` on, for the eight pixels from `x` on.
  __device__ BlurredRows(const ChainSource<T>& source, int x, int y)
      : source_(source),
        border_(x, source.image.width, Radius,
                [](int index, int size) { return reflect(index, size); }),
        column_(source.image.data +
                std::int64_t{min(max(x, 0), source.image.paddedWidth() - kOctet)} *
                    source.image.channels * sizeof(T)),
        loadY_(reflect(y - Radius, source.image.height)),
        step_(reflect(y - Radius + 1, source.image.height) - loadY_) {
    // The first rows are used up too quickly for one load ahead to hide the wait.
#pragma unroll
    for (int i = 0; i < 2 * Radius + 4; ++i) prefetch(max(y - Radius, 0) + i);
    loadAhead();
#pragma unroll 1
    for (int i = 0; i < 2 * Radius; ++i) sumDown();
  }

  __device__ __forceinline__ Octet<Sum> next() {
    Sums sums = sumDown();
    Octet<Sum> result;
    if constexpr (Radius == 0) {
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        if constexpr (kPaired) {
          result[i] = fromByte(sums[i / 2], i % 2 * 2);
        } else {
          result[i] = sums[i];
        }
      }
    } else {
      auto elements = bitCast<Octet<Element>>(sums);
      if (border_.needed()) border_.apply(elements);
      sumAlong(bitCast<Sums>(elements), result);
    }
    return result;
  }

 private:
  /// The vertical sums of 8-bit pixels fit 16 bits, so a register holds two.
  static constexpr bool kPaired = sizeof(T) == 1;
  static constexpr int kSums = kPaired ? kOctet / 2 : kOctet;
  using Element = std::conditional_t<kPaired, std::uint16_t, BlurSum<T>>;
  using Sums = Octet<BlurSum<T>, kSums>;

  __device__ bool colour() const { return source_.image.channels == 3; }
  __device__ BlurSum<T> tap(int offset) const {
    return source_.taps[offset < 0 ? -offset : offset];
  }

  __device__ __forceinline__ void loadAhead() {
    ahead_.load(rowAt(loadY_), colour());
    // Turning round at the top and bottom reflects the image.
    loadY_ += step_;
    if (loadY_ == 0 || loadY_ == source_.image.height - 1) step_ = -step_;
  }

  __device__ const std::byte* rowAt(int y) const {
    return column_ + std::uint64_t{static_cast<std::uint32_t>(source_.image.stride)} *
                         static_cast<std::uint32_t>(y);
  }

  __device__ void prefetch(int y) const {
    asm volatile("prefetch.global.L1 [%0];" ::"l"(rowAt(min(y, source_.image.height - 1))));
  }

  /// One byte of a word. For a float, it is dropped into the mantissa of 2^15.
  __device__ static Sum fromByte(std::uint32_t word, int byte) {
    if constexpr (std::is_floating_point_v<Sum>) {
      return __uint_as_float(__byte_perm(word, 0x47000000, 0x7404 | byte << 4));
    } else {
      return __byte_perm(word, 0, 0x4440 | byte);
    }
  }

  /// Adds the next source row to each window that covers it, and returns the window it completes.
  __device__ __forceinline__ Sums sumDown() {
    Sums gray;
    if constexpr (kPaired) {
      gray = bitCast<Sums>(ahead_.grayPairs(colour(), source_.gray));
    } else {
      const Octet<T> pixels = ahead_.gray(colour(), source_.gray);
#pragma unroll
      for (int i = 0; i < kOctet; ++i) gray[i] = pixels[i];
    }
    loadAhead();
    if constexpr (Radius == 0) {
      return gray;
    } else {
      Sums complete;
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        complete[i] = open_[0][i] + tap(Radius) * gray[i];
#pragma unroll
        for (int k = 1; k < 2 * Radius; ++k)
          open_[k - 1][i] = open_[k][i] + tap(Radius - k) * gray[i];
        open_[2 * Radius - 1][i] = tap(-Radius) * gray[i];
      }
      return complete;
    }
  }

  __device__ __forceinline__ void sumAlong(const Sums& sums, Octet<Sum>& result) const {
    if constexpr (kPaired) {
      static_assert(Radius == 2);
      const std::uint32_t pairs[] = {
          __shfl_up_sync(kAllLanes, sums[3], 1),  sums[0], sums[1], sums[2], sums[3],
          __shfl_down_sync(kAllLanes, sums[0], 1)};
      const auto& [before, own, after] = source_.pairTaps;
      constexpr std::uint32_t kHalf = 1 << 15;
#pragma unroll
      for (int i = 0; i < kSums; ++i) {
        result[2 * i] =
            fromByte(__dp2a_lo(pairs[i], before,
                               __dp2a_lo(pairs[i + 1], own, __dp2a_lo(pairs[i + 2], after, kHalf))),
                     2);
        result[2 * i + 1] =
            fromByte(__dp2a_hi(pairs[i], before,
                               __dp2a_hi(pairs[i + 1], own, __dp2a_hi(pairs[i + 2], after, kHalf))),
                     2);
      }
    } else {
      Haloed<Radius, BlurSum<T>> row;
#pragma unroll
      for (int i = 0; i < kOctet; ++i) row[i] = sums[i];
      row.exchange();
#pragma unroll
      for (int i = 0; i < kOctet; ++i) {
        BlurTotal<T> total(tap(-Radius), row[i - Radius]);
#pragma unroll
        for (int k = 1 - Radius; k <= Radius; ++k) total.add(tap(k), row[i + k]);
        result[i] = total.pixel();
      }
    }
  }

  const ChainSource<T>& source_;
  ColumnBorder border_;
  const std::byte* column_;
  int loadY_;
  int step_;
  SourceOctet<T> ahead_;
  Sums open_[Radius == 0 ? 1 : 2 * Radius]{};
};

}  // namespace limen::cuda

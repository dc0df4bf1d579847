// Gray, blur, gradient and thinning one at a time, for when their results are to be seen.

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/octets.cuh"
#include "kernels/rules/thinning.hpp"

namespace limen::cuda {
namespace {

template <class T>
struct GrayOctets {
  ImageView source, out;
  PackedGray rule;

  __device__ void operator()(int octet, int y) const {
    SourceOctet<T> pixels;
    pixels.load(source.row<T>(y) + 3 * kOctet * octet, true);
    octetAt<T>(out, kOctet * octet, y) = pixels.gray(true, rule);
  }
};

template <class T>
struct BlurTaps {
  int radius;
  BlurSum<T> weights[kMaxBlurRadius + 1];
};

constexpr int kBlurThreads = 128;
constexpr int kBlurColumns = kBlurThreads * kOctet;

LIMEN_HD int blurHalo(int radius) { return roundUp(radius, kOctet); }

/// A block blurs part of one row: down the columns into shared memory, then along it.
template <class T>
__global__ void __launch_bounds__(kBlurThreads)
    blurKernel(ImageView in, const __grid_constant__ BlurTaps<T> taps, int blocksPerRow,
               ImageView out) {
  using Sum = BlurSum<T>;
  // One spare word after each octet spreads the threads over the banks.
  __shared__ Sum sums[kBlurThreads * (kOctet + 1) + kOctet];
  const auto sumAt = [&](int column) -> Sum& { return sums[column + column / kOctet]; };
  awaitEarlierKernels();
  const int radius = taps.radius;
  const int halo = blurHalo(radius);
  const int y = blockIdx.x / blocksPerRow;
  const int left = static_cast<int>(blockIdx.x % blocksPerRow) * (kBlurColumns - 2 * halo) - halo;
  const int own = threadIdx.x * kOctet;
  const int x = left + own;
  const bool inside = x >= 0 && x < in.width;

  if (inside) {
    Octet<Sum> column;
    const auto addRow = [&](int offset, auto combine) {
      const Octet<T> pixels = octetAt<T>(in, x, reflect(y + offset, in.height));
      const Sum weight = taps.weights[abs(offset)];
#pragma unroll
      for (int i = 0; i < kOctet; ++i) column[i] = combine(column[i], weight * pixels[i]);
    };
    addRow(-radius, [](const Sum&, Sum term) { return term; });
#pragma unroll 4
    for (int offset = 1 - radius; offset <= radius; ++offset)
      addRow(offset, [](Sum sum, Sum term) { return sum + term; });
#pragma unroll
    for (int i = 0; i < kOctet; ++i) sumAt(own + i) = column[i];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 2 * radius; i += kBlurThreads) {
    const int outside = i < radius ? -1 - i : in.width + i - radius;
    const int from = reflect(outside, in.width) - left;
    if (outside >= left && outside < left + kBlurColumns && from >= 0)
      sumAt(outside - left) = sumAt(from);
  }
  __syncthreads();
  if (!inside || own < halo || own >= kBlurColumns - halo) return;

  // The eight windows slide together, so each tap costs one load.
  Octet<Sum> window;
  BlurTotal<T> totals[kOctet];
#pragma unroll
  for (int i = 0; i < kOctet; ++i) {
    window[i] = sumAt(own + i - radius);
    totals[i] = {taps.weights[radius], window[i]};
  }
#pragma unroll 8
  for (int offset = 1 - radius; offset <= radius; ++offset) {
#pragma unroll
    for (int i = 0; i < kOctet; ++i) {
      window[i] = i + 1 < kOctet ? window[(i + 1) % kOctet] : sumAt(own + i + offset);
      totals[i].add(taps.weights[abs(offset)], window[i]);
    }
  }
  Octet<T> result;
#pragma unroll
  for (int i = 0; i < kOctet; ++i) result[i] = totals[i].pixel();
  octetAt<T>(out, x, y) = result;
}

template <class T, int Aperture>
struct GradientPixels {
  ImageView in, gx, gy, magnitudes;
  bool squared;

  __device__ void operator()(int x, int y) const {
    const auto column = [&](int dx) {
      return [&, columnX = replicate(x + dx, in.width)](int dy) -> SobelSum<T> {
        return in.row<T>(replicate(y + dy, in.height))[columnX];
      };
    };
    const auto across = scaleGradient<Aperture>(
        derive<Aperture>([&](int dx) { return smooth<Aperture>(column(dx)); }));
    const auto down = scaleGradient<Aperture>(
        smooth<Aperture>([&](int dx) { return derive<Aperture>(column(dx)); }));
    gx.row<GradientOf<T>>(y)[x] = canonical(across);
    gy.row<GradientOf<T>>(y)[x] = canonical(down);
    magnitudes.row<MagnitudeOf<T>>(y)[x] = magnitude<MagnitudeOf<T>>(across, down, squared);
  }
};

template <class T>
struct ThinPixels {
  ImageView gx, gy, magnitudes, out;

  __device__ void operator()(int x, int y) const {
    using Magnitude = MagnitudeOf<T>;
    const auto at = [&](int dx, int dy) {
      const bool inside = x + dx >= 0 && x + dx < out.width && y + dy >= 0 && y + dy < out.height;
      return inside ? magnitudes.row<Magnitude>(y + dy)[x + dx] : 0;
    };
    const auto across = gx.row<GradientOf<T>>(y)[x];
    const auto down = gy.row<GradientOf<T>>(y)[x];
    const Magnitude own = at(0, 0);
    const bool ridge =
        isRidge<bool>({horizontalMargin<Magnitude>(across, down) < 0,
                       verticalMargin<Magnitude>(across, down) < 0, (across < 0) != (down < 0)},
                      {own > at(-1, 0), at(1, 0) > own, own > at(0, -1), at(0, 1) > own,
                       own > max(at(1, -1), at(-1, 1)), own > max(at(-1, -1), at(1, 1))});
    out.row<Magnitude>(y)[x] = ridge ? own : 0;
  }
};

}  // namespace

void gray(Context context, const ImageView& source, GrayRule rule, const ImageView& out) {
  withPixelType(source.type, [&]<class T>(T) {
    context.stream.forEach({ceilDiv(out.width, kOctet), out.height},
                           GrayOctets<T>{source, out, {rule}});
  });
}

void blur(Context context, const ImageView& gray, const Taps& taps, const ImageView& out) {
  withPixelType(gray.type, [&]<class T>(T) {
    BlurTaps<T> copied{taps.radius(), {}};
    std::copy(taps.weights.begin(), taps.weights.end(), copied.weights);
    const int blocksPerRow = ceilDiv(gray.width, kBlurColumns - 2 * blurHalo(taps.radius()));
    context.stream.launch(blurKernel<T>, {std::int64_t{blocksPerRow} * gray.height, kBlurThreads},
                          gray, copied, blocksPerRow, out);
  });
}

void gradient(Context context, const ImageView& gray, const Gradient& out) {
  const Sobel sobel = out.magnitudes.sobel;
  withPixelType(gray.type, [&]<class T>(T) {
    withAperture(sobel.aperture, [&](auto aperture) {
      context.stream.forEach(gray.size(),
                             GradientPixels<T, decltype(aperture)::value>{
                                 gray, out.gx, out.gy, out.magnitudes.values, sobel.squared()});
    });
  });
}

void thin(Context context, const Gradient& gradient, const ImageView& out) {
  withPixelType(gradient.magnitudes.source, [&]<class T>(T) {
    context.stream.forEach(
        out.size(), ThinPixels<T>{gradient.gx, gradient.gy, gradient.magnitudes.values, out});
  });
}

}  // namespace limen::cuda

// Passes over the ridges, whether they are stored or come from the fused kernel.

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/blurred_rows.cuh"
#include "kernels/cuda/otsu.cuh"
#include "kernels/cuda/ridge_sink.cuh"

namespace limen::cuda {
namespace {

template <class T, template <class, class> class Writer>
__global__ void __launch_bounds__(kLoopThreads)
    storedKernel(ImageView stored, const __grid_constant__ RidgeSink sink) {
  using Magnitude = MagnitudeOf<T>;
  awaitEarlierKernels();
  Writer<T, Magnitude> writer(sink);
  const unsigned perRow = stored.paddedWidth() / kOctet;
  for (unsigned octet = threadInGrid(); octet < perRow * stored.height;
       octet += gridDim.x * kLoopThreads) {
    const int x = octet % perRow * kOctet;
    const int y = octet / perRow;
    const Octet<Magnitude> magnitudes = octetAt<Magnitude>(stored, x, y);
    const unsigned ridges = negativeBits([&](int i) { return writer.floor() - magnitudes[i]; });
    writer.write(x, y, magnitudes.values, ridges & insideBits(x, stored.width));
  }
  writer.finish();
}

struct ChooseThresholds {
  RidgeSurvey* survey;
  Thresholds typed;
  Sobel sobel;

  __device__ void operator()(const Split& split) const { survey->choose(split, typed, sobel); }
};

RidgeSink sinkFor(RidgeSink::Purpose purpose, Sobel sobel) {
  RidgeSink sink{};
  sink.purpose = purpose;
  sink.sobel = sobel;
  return sink;
}

}  // namespace

void scanRidges(const Stream& stream, const Ridges& ridges, const RidgeSink& sink) {
  withPixelType(sourceTypeOf(ridges), [&]<class T>(T) {
    if (const auto* chain = std::get_if<RidgeChain>(&ridges))
      return scanChain<T>(stream, *chain, sink);
    constexpr int kBlocksPerMultiprocessor = 4;
    const ImageView stored = std::get<Magnitudes>(ridges).values;
    stream.launch(sink.purpose == RidgeSink::Classify ? storedKernel<T, Classifier>
                                                      : storedKernel<T, Recorder>,
                  {stream.multiprocessors() * kBlocksPerMultiprocessor, kLoopThreads}, stored,
                  sink);
  });
}

bool blursInChain(const Taps& taps, PixelType type) {
  // A narrower window is padded with zero taps, which would spread a float image's NaNs.
  if (type == PixelType::F32) return taps.radius() == 0 || taps.radius() == kFusedRadius;
  return taps.radius() <= kFusedRadius;
}

void thin(Context context, const RidgeChain& chain, const ImageView& out) {
  RidgeSink sink = sinkFor(RidgeSink::Store, chain.sobel);
  sink.stored = out;
  scanRidges(context.stream, chain, sink);
}

void chooseThresholds(Context context, const Ridges& ridges, Thresholds typed,
                      RidgeSurvey* survey) {
  RidgeSink sink = sinkFor(RidgeSink::FindPeak, sobelOf(ridges));
  sink.survey = survey;
  if (sourceTypeOf(ridges) == PixelType::F32) scanRidges(context.stream, ridges, sink);
  sink.purpose = RidgeSink::Count;
  scanRidges(context.stream, ridges, sink);
  withOtsuSplit<RidgeBins>(context, survey->counts,
                           RidgeBins::countFor(sourceTypeOf(ridges), sink.sobel.aperture),
                           ChooseThresholds{survey, typed, sink.sobel});
}

}  // namespace limen::cuda

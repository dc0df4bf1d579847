#include "kernels/backend.hpp"
#include <utility>

namespace limen {

Size sizeOf(const Ridges& ridges) {
  const auto* chain = std::get_if<RidgeChain>(&ridges);
  return chain != nullptr ? chain->source.size() : std::get<Magnitudes>(ridges).values.size();
}

Sobel sobelOf(const Ridges& ridges) {
  return std::visit([](const auto& either) { return either.sobel; }, ridges);
}

PixelType sourceTypeOf(const Ridges& ridges) {
  const auto* chain = std::get_if<RidgeChain>(&ridges);
  return chain != nullptr ? chain->source.type : std::get<Magnitudes>(ridges).source;
}

void Backend::trimMemory() {
  pools_.own->trim();
  pools_.transfers->trim();
}

void Backend::expectManySizes() {
  constexpr std::size_t kMostWaste = std::size_t{16} << 20;
  pools_.own->allowWaste(kMostWaste);
  pools_.transfers->allowWaste(kMostWaste);
}

void Backend::offer(const ImageView& memory) {
  offered_ = {memory, memory_, memory.data != nullptr ? std::make_shared<std::byte>() : nullptr};
}

Image Backend::allocate(Size size, PixelType type, int channels) {
  const bool fits =
      offered_.size() == size && offered_.type == type && offered_.channels == channels;
  if (fits && offered_.storage.use_count() == 1) return offered_;
  return Image::allocate(*pools_.own, memory_, size, type, channels);
}

Image Backend::allocateOnHost(Size size, PixelType type, int channels) {
  constexpr std::int64_t kMostPinned = std::int64_t{128} << 20;
  if (size.pixels() * channels * bytesOf(type) > kMostPinned)
    return Image::onHost(size, type, channels);
  return Image::allocate(*pools_.transfers, Memory::Host, size, type, channels);
}

Image Backend::upload(const Image& image) {
  if (image.memory == memory_) return image;
  Image result = allocate(image.size(), image.type, image.channels);
  result.stride == image.stride ? copy(result.data, image.data, image.bytes())
                                : copyPixels(result, image);
  return result;
}

Image Backend::download(const Image& image) {
  if (image.memory == Memory::Host) return image;
  Image result = allocateOnHost(image.size(), image.type, image.channels);
  result.stride == image.stride ? copy(result.data, image.data, image.bytes())
                                : copyPixels(result, image);
  return result;
}

std::vector<ObjectStats> Backend::download(const Objects& objects) {
  return read(static_cast<const ObjectStats*>(objects.stats.get()), objects.count);
}

Image Backend::gray(const Image& source, GrayRule rule) {
  if (source.channels == 1) return source;
  Image result = allocate(source.size(), source.type);
  grayInto(source, rule, result);
  return result;
}

Image Backend::blur(const Image& gray, const Taps& taps) {
  if (taps.radius() == 0) return gray;
  Image result = allocate(gray.size(), gray.type);
  blurInto(gray, taps, result);
  return result;
}

Gradient Backend::gradient(const Image& gray, Sobel sobel) {
  const PixelType type =
      withPixelType(gray.type, []<class T>(T) { return kPixelTypeOf<GradientOf<T>>; });
  Gradient result{allocate(gray.size(), type), allocate(gray.size(), type),
                  allocateMagnitudes(gray.size(), gray.type, sobel)};
  gradientInto(gray, result);
  return result;
}

Magnitudes Backend::thin(const Gradient& gradient) {
  const Magnitudes& all = gradient.magnitudes;
  Magnitudes result = allocateMagnitudes(all.values.size(), all.source, all.sobel);
  thinInto(gradient, result.values);
  return result;
}

Magnitudes Backend::thin(const RidgeChain& chain) {
  Magnitudes result = allocateMagnitudes(chain.source.size(), chain.source.type, chain.sobel);
  thinInto(runnable(chain), result.values);
  return result;
}

Edges Backend::edges(Ridges ridges, Thresholds typed) {
  Edges result{allocate(sizeOf(ridges), PixelType::U8), newReport<EdgeReport>()};
  if (auto* chain = std::get_if<RidgeChain>(&ridges)) *chain = runnable(*chain);
  std::shared_ptr<RidgeSurvey> survey;
  if (typed.high < 0) {
    // The ridges are needed twice. As many as a cache holds are quicker to keep than to find again.
    constexpr std::int64_t kMostKept = 2'500'000;
    const auto* chain = std::get_if<RidgeChain>(&ridges);
    if (chain != nullptr && chain->source.size().pixels() <= kMostKept) ridges = thin(*chain);
    const int bins = RidgeBins::countFor(sourceTypeOf(ridges), sobelOf(ridges).aperture);
    survey = takeZeroed<RidgeSurvey>(RidgeSurvey::bytesFor(bins));
    chooseThresholds(ridges, typed, survey.get());
  }
  hysteresis(ridges, {typed.completedWith(0), survey.get()}, result);
  return result;
}

Histogram Backend::histogram(const ImageView& gray) {
  return download(countsOf(gray).get(), gray.type);
}

Histogram Backend::download(const LevelCounts* counts, PixelType type) {
  const auto onHost =
      std::static_pointer_cast<LevelCounts>(pools_.transfers->take(LevelCounts::bytesFor(type)));
  copy(onHost.get(), counts, LevelCounts::bytesFor(type));
  return {Binning(type, onHost->range), {onHost->counts, onHost->counts + binCountOf(type)}};
}

Magnitudes Backend::allocateMagnitudes(Size size, PixelType source, Sobel sobel) {
  const PixelType type =
      withPixelType(source, []<class T>(T) { return kPixelTypeOf<MagnitudeOf<T>>; });
  return {allocate(size, type), sobel, source};
}

RidgeChain Backend::runnable(const RidgeChain& chain) {
  if (blursInChain(chain.taps, chain.source.type)) return chain;
  return {blur(gray(chain.source, chain.gray), chain.taps), {}, {}, chain.sobel};
}

}  // namespace limen

#include "kernels/cuda/algorithms.cuh"
#include "kernels/portable_backend.hpp"

namespace limen {
namespace {

using cuda::check;
using cuda::checkQuietly;

void* blockOrNull(cudaError_t status, void* const& block) {
  if (status != cudaErrorMemoryAllocation) check(status, "allocate memory");
  checkQuietly(status);
  return status == cudaSuccess ? block : nullptr;
}

std::shared_ptr<BufferPool> devicePool() {
  return std::make_shared<BufferPool>(
      [](std::size_t bytes) {
        void* block = nullptr;
        return blockOrNull(cudaMalloc(&block, bytes), block);
      },
      [](void* block) { checkQuietly(cudaFree(block)); });
}

/// Host memory that the GPU reaches directly: copies are quicker, and reports need none.
std::shared_ptr<BufferPool> pinnedPool() {
  return std::make_shared<BufferPool>(
      [](std::size_t bytes) {
        void* block = nullptr;
        return blockOrNull(cudaMallocHost(&block, bytes), block);
      },
      [](void* block) { checkQuietly(cudaFreeHost(block)); });
}

class CudaBackend final : public PortableBackend<cuda::Stream> {
 public:
  explicit CudaBackend(std::optional<cudaStream_t> borrowed)
      : PortableBackend(Memory::Device, {devicePool(), pinnedPool(), pinnedPool()}, borrowed) {}

  std::string description() const override {
    int device = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&device), "be found");
    check(cudaGetDeviceProperties(&properties, device), "describe itself");
    return properties.name;
  }

  void finish() override { loop().finish(hasReports()); }

  void trimMemory() override {
    counter_ = {};
    Backend::trimMemory();
  }

  void copyPixels(const ImageView& to, const ImageView& from) override {
    check(cudaMemcpy2DAsync(to.data, to.stride, from.data, from.stride, from.rowBytes(),
                            from.height, cudaMemcpyDefault, loop().handle()),
          "copy an image");
    loop().drain();
  }

  std::shared_ptr<LevelCounts> countsOf(const ImageView& gray) override {
    return counter_(context(), gray);
  }

  Threshold otsu(const Image& source, GrayRule rule, Foreground foreground) override {
    // Float32 must be gray before it is counted, as its bins follow from its range.
    const bool isFused =
        source.type == PixelType::U8 || (source.type == PixelType::U16 && source.channels == 3);
    if (!isFused) return levels_->threshold(gray(source, rule), Method::Otsu, foreground);
    Threshold result{allocate(source.size(), PixelType::U8), newReport<float>()};
    if (source.type == PixelType::U8) {
      fusedOtsu_(context(), source, rule, foreground, result);
    } else {
      const Image values = allocate(source.size(), source.type);
      const auto counts = counter_(context(), source, rule, values);
      const auto level = take<float>();
      cuda::chooseOtsu(context(), source.type, counts.get(), level.get(), result.level.get());
      cuda::maskAt(context(), values, level.get(), foreground, result.mask);
    }
    return result;
  }

  Image mask(const Image& gray, float level, Foreground foreground) override {
    Image result = allocate(gray.size(), PixelType::U8);
    cuda::mask(context(), gray, level, foreground, result);
    return result;
  }

  Objects label(const Image& mask, Connectivity connectivity) override {
    Objects result{allocate(mask.size(), PixelType::I32), {}, 0};
    cuda::label(context(), mask, connectivity, newReport<std::uint32_t>().get(), result);
    return result;
  }

  Filters& filters() override { return *filters_; }
  Levels& levels() override { return *levels_; }
  Shapes& shapes() override { return *shapes_; }

 private:
  cuda::Context context() { return {loop(), pool()}; }

  void zero(void* address, std::size_t bytes) override { loop().zero(address, bytes); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, loop().handle()), "copy an image");
    loop().drain();
  }

  void grayInto(const Image& source, GrayRule rule, const Image& out) override {
    cuda::gray(context(), source, rule, out);
  }
  void blurInto(const Image& gray, const Taps& taps, const Image& out) override {
    cuda::blur(context(), gray, taps, out);
  }
  void gradientInto(const Image& gray, const Gradient& out) override {
    cuda::gradient(context(), gray, out);
  }
  void thinInto(const Gradient& gradient, const Image& out) override {
    cuda::thin(context(), gradient, out);
  }
  void thinInto(const RidgeChain& chain, const Image& out) override {
    cuda::thin(context(), chain, out);
  }

  bool blursInChain(const Taps& taps, PixelType type) const override {
    return cuda::blursInChain(taps, type);
  }

  void chooseThresholds(const Ridges& ridges, Thresholds typed, RidgeSurvey* survey) override {
    cuda::chooseThresholds(context(), ridges, typed, survey);
  }

  void hysteresis(const Ridges& ridges, ThresholdSource thresholds, const Edges& out) override {
    cuda::hysteresis(context(), ridges, thresholds, out.mask, out.report.get());
  }

  cuda::LevelCounter counter_;
  cuda::FusedOtsu fusedOtsu_;
  std::unique_ptr<Filters> filters_ = cuda::makeFilters(*this, context());
  std::unique_ptr<Levels> levels_ = cuda::makeLevels(*this, context());
  std::unique_ptr<Shapes> shapes_ = cuda::makeShapes(*this, context());
};

}  // namespace

std::unique_ptr<Backend> makeCudaBackend() {
  if (const auto reason = whyNoCuda()) throw DeviceError(*reason);
  return std::make_unique<CudaBackend>(std::nullopt);
}

std::unique_ptr<Backend> makeCudaBackendOn(void* stream) {
  if (const auto reason = whyNoCuda()) throw DeviceError(*reason);
  return std::make_unique<CudaBackend>(static_cast<cudaStream_t>(stream));
}

}  // namespace limen

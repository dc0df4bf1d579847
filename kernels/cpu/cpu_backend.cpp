#include <tbb/info.h>

#include <cstring>
#include <format>

#include "kernels/cpu/edges.hpp"
#include "kernels/cpu/labels.hpp"
#include "kernels/cpu/rows.hpp"
#include "kernels/cpu/thresholds.hpp"
#include "kernels/cpu/tools.hpp"
#include "kernels/portable_backend.hpp"

namespace limen {
namespace {

class CpuBackend final : public PortableBackend<cpu::Workers> {
 public:
  CpuBackend(const std::shared_ptr<BufferPool>& pool, int threads)
      : PortableBackend(Memory::Host, {pool, pool, pool}, threads) {}

  std::string description() const override {
    const int threads = loop().threads();
    const std::string_view target = cpu::simdRows().instructionSet;
    // Highway's AVX3 is what everyone else calls AVX-512.
    return std::format("{}, {} {}", target.starts_with("AVX3") ? "AVX-512" : target, threads,
                       threads == 1 ? "thread" : "threads");
  }

  void finish() override {}

  void copyPixels(const ImageView& to, const ImageView& from) override {
    loop().forStrips(from.size(), [&](cpu::Strip strip) {
      for (int y = strip.first; y < strip.end; ++y)
        std::memcpy(to.row<char>(y), from.row<char>(y), from.rowBytes());
    });
  }

  std::shared_ptr<LevelCounts> countsOf(const ImageView& gray) override {
    auto counted = takeZeroed<LevelCounts>(LevelCounts::bytesFor(gray.type));
    cpu::countLevels(context(), gray, *counted);
    return counted;
  }

  Threshold otsu(const Image& source, GrayRule rule, Foreground foreground) override {
    if (source.channels == 1 || source.type == PixelType::F32)
      return levels_->threshold(gray(source, rule), Method::Otsu, foreground);
    Threshold result{allocate(source.size(), PixelType::U8), newReport<float>()};
    const Image values =
        source.type == PixelType::U8 ? result.mask : allocate(source.size(), source.type);
    const auto counted = takeZeroed<LevelCounts>(LevelCounts::bytesFor(source.type));
    cpu::countLevels(context(), source, rule, values, *counted);
    *result.level = cpu::otsuLevel(context(), source.type, *counted);
    cpu::mask(context(), values, *result.level, foreground, result.mask);
    return result;
  }

  Image mask(const Image& gray, float level, Foreground foreground) override {
    Image result = allocate(gray.size(), PixelType::U8);
    cpu::mask(context(), gray, level, foreground, result);
    return result;
  }

  Objects label(const Image& mask, Connectivity connectivity) override {
    Objects result{allocate(mask.size(), PixelType::I32), {}, 0};
    cpu::label(context(), mask, connectivity, result);
    return result;
  }

  Filters& filters() override { return *filters_; }
  Levels& levels() override { return *levels_; }
  Shapes& shapes() override { return *shapes_; }

 private:
  cpu::Context context() { return {loop(), pool()}; }

  void zero(void* address, std::size_t bytes) override { std::memset(address, 0, bytes); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    std::memcpy(to, from, bytes);
  }

  void grayInto(const Image& source, GrayRule rule, const Image& out) override {
    cpu::gray(context(), source, rule, out);
  }
  void blurInto(const Image& gray, const Taps& taps, const Image& out) override {
    cpu::blur(context(), gray, taps, out);
  }
  void gradientInto(const Image& gray, const Gradient& out) override {
    cpu::gradient(context(), gray, out);
  }
  void thinInto(const Gradient& gradient, const Image& out) override {
    cpu::thin(context(), gradient, out);
  }
  void thinInto(const RidgeChain& chain, const Image& out) override {
    cpu::thin(context(), chain, out);
  }

  bool blursInChain(const Taps& /*taps*/, PixelType /*type*/) const override { return true; }

  void chooseThresholds(const Ridges& ridges, Thresholds typed, RidgeSurvey* survey) override {
    cpu::chooseThresholds(context(), ridges, typed, *survey);
  }

  void hysteresis(const Ridges& ridges, ThresholdSource source, const Edges& out) override {
    *out.report = {source.get(), cpu::hysteresis(context(), ridges, source.get(), out.mask)};
  }

  std::unique_ptr<Filters> filters_ = cpu::makeFilters(*this, context());
  std::unique_ptr<Levels> levels_ = cpu::makeLevels(*this, context());
  std::unique_ptr<Shapes> shapes_ = cpu::makeShapes(*this, context());
};

}  // namespace

int availableCores() { return tbb::info::default_concurrency(); }

std::unique_ptr<Backend> makeCpuBackend(int threads) {
  return std::make_unique<CpuBackend>(BufferPool::forHost(), threads);
}

}  // namespace limen

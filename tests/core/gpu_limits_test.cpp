#include <cstring>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

/// The large image needs some 16 GB on the GPU and 32 GB on the host.
class GpuLimitsTest : public QObject {
  Q_OBJECT

 private slots:
  void moreThanTwoBillionPixels() {
    auto cuda = cudaOrSkip();
    if (!cuda) return;
    constexpr Size kHuge{47001, 45999};
    static_assert(std::int64_t{kHuge.width} * kHuge.height > INT32_MAX);
    if (qEnvironmentVariable("LIMEN_REQUIRE_GPU") != "1")
      QSKIP("This needs a large GPU: set LIMEN_REQUIRE_GPU=1 to run it");
    const Image tile = sample("coins.png");
    const Image image = Image::onHost(kHuge, PixelType::U8);
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; x += tile.width) {
        std::memcpy(image.row<char>(y) + x, tile.row<char>(y % tile.height),
                    std::min(tile.width, image.width - x));
      }
    }
    Engine gpu(std::move(cuda));
    Engine cpu(makeCpuBackend());
    const Image resident = gpu.backend().upload(image);
    for (const auto& [recipe, stage] :
         {std::pair("canny", "edges"), {"otsu", "threshold"}, {"otsu-objects", "objects"}}) {
      const Trial actual(gpu, resident, recipe, {}, {stage});
      const Trial expected(cpu, image, recipe, {}, {stage});
      VERIFY_SAME(difference(actual[stage], expected[stage]), actual.context());
      for (const Figure& figure : expected.stage(stage).figures) {
        QVERIFY(figure.value > 0);
        QCOMPARE(actual.stage(stage).figure(figure.key), figure.value);
      }
      if (const auto* objects = std::get_if<Objects>(&actual.value(stage).detail)) {
        QVERIFY(gpu.backend().download(*objects) ==
                cpu.backend().download(std::get<Objects>(expected.value(stage).detail)));
      }
    }
  }

  void runningOutOfGpuMemoryHandsOverToTheCpu() {
    auto cuda = cudaOrSkip();
    if (!cuda) return;
    const Image image = sample("coins.png");
    const auto greedily = [&](Engine& engine) {
      return engine.resiliently([&] {
        // More than any card has, so it is refused at once.
        if (engine.backend().memory() == Memory::Device)
          engine.backend().allocate({1 << 16, 1 << 15}, PixelType::F64, 64);
        return Trial(engine, image, "canny", {}, {"edges"})["edges"];
      });
    };
    Engine mayFallBack(std::move(cuda), {.mayFallBack = true});
    Engine mayNot(makeCudaBackend());
    Engine cpu(makeCpuBackend());
    QVERIFY(!errorOf([&] { greedily(mayNot); }).isEmpty());
    VERIFY_SAME(difference(greedily(mayFallBack), greedily(cpu)), "the fallback");
    VERIFY_CONTAINS(QString::fromStdString(mayFallBack.fallbackReason()), "out of memory");
  }
};

const bool kGpuLimitsRegistered = registerSuite<GpuLimitsTest>("gpu_limits");

}  // namespace limen::testing

#include "gpu_limits_test.moc"

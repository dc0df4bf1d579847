#include <opencv2/imgproc.hpp>

#include "core/view/distribution.hpp"
#include "core/view/picture.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class ViewTest : public QObject {
  Q_OBJECT

 private slots:
  void atFullSizeColoursAreThePixels() {
    const auto backend = makeCpuBackend();
    const Image photo = sample("coffee.png");
    cv::Mat expected;
    cv::cvtColor(matOf(photo), expected, cv::COLOR_RGB2BGRA);
    VERIFY_SAME(
        difference(Picture({Kind::Source, photo}, photo.size(), *backend).render(*backend, 1),
                   imageOf(expected)),
        "the photo");
  }

  void zoomedOutGrayIsAveraged() {
    const auto backend = makeCpuBackend();
    const Image stripes = imageOf(cv::repeat(cv::Mat_<std::uint8_t>({1, 2}, {0, 200}), 64, 32));
    const cv::Mat shown =
        matOf(Picture({Kind::Gray, stripes}, stripes.size(), *backend).render(*backend, 0.125))
            .clone();
    QCOMPARE(cv::norm(shown, cv::Mat(8, 8, CV_8UC4, {100, 100, 100, 255})), 0);
  }

  void onePixelSurvivesAnyZoom() {
    const auto backend = makeCpuBackend(1);
    Dice dice(1);
    for (int i = 0; i < 300; ++i) {
      cv::Mat mask = cv::Mat::zeros(203, 301, CV_8U);
      mask.at<std::uint8_t>(dice.among({0, 202, dice.between(0, 202)}),
                            dice.among({0, 300, dice.between(0, 300)})) = 255;
      const double zoom = dice.real(0.01, 1.5);
      const Image shown =
          Picture({Kind::Mask, imageOf(mask)}, {301, 203}, *backend).render(*backend, zoom);
      QVERIFY2(cv::sum(matOf(shown))[0] >= 255, qPrintable(QString::number(zoom)));
    }
  }

  void everyKindLooksTheSameOnTheGpu() {
    auto cuda = cudaOrSkip();
    if (!cuda) return;
    Engine gpu(std::move(cuda));
    Engine cpu(makeCpuBackend());
    for (unsigned seed = 0; seed < 9; ++seed) {
      Dice dice(seed);
      const Image source = dice.image({333, 207}, static_cast<PixelType>(seed % 3), 3);
      for (const char* recipe : {"canny", "tile-otsu", "otsu-objects"}) {
        const Trial actual(gpu, source, recipe, {}, {"source", "all"});
        const Trial expected(cpu, source, recipe, {}, {"source", "all"});
        const Recipe named = builtinRecipe(recipe);
        for (const Port& port : named.portsNamed({"source", "all"})) {
          const double zoom = dice.among({0.07, 0.4, 0.8, 1.0, 2.7});
          const Display display{dice.oneIn(2)
                                    ? std::optional(static_cast<ColourMap>(dice.between(0, 5)))
                                    : std::nullopt,
                                {}};
          const auto render = [&](const Trial& trial, Backend& backend) {
            return Picture(trial.value(named.nameOf(port)), source.size(), backend)
                .render(backend, zoom, display);
          };
          VERIFY_SAME(difference(render(actual, gpu.backend()), render(expected, cpu.backend())),
                      named.nameOf(port) + " of " + actual.context());
        }
      }
    }
  }

  void theDistributionHasOtsusCurve() {
    const auto backend = makeCpuBackend();
    const Image coins = sample("coins.png");
    const Distribution distribution = Distribution::of({Kind::Gray, coins}, *backend);
    QCOMPARE(distribution.otsuLevel, 107);
    QCOMPARE(std::ranges::max_element(distribution.variance) - distribution.variance.begin(), 107);
    const auto [dark, bright] = distribution.classesAt(107);
    QCOMPARE(dark.mean, cv::mean(matOf(coins), matOf(coins) <= 107)[0]);
    QCOMPARE(bright.share, cv::mean(matOf(coins) > 107)[0] / 255);
    QCOMPARE(distribution.variance[107],
             dark.share * bright.share * std::pow(bright.mean - dark.mean, 2));
  }

  void differencesCountNanOnce_data() { addBackendRows(); }
  void differencesCountNanOnce() {
    const auto backend = backendOfRow();
    if (!backend) return;
    const Image a =
        backend->upload(imageOf(cv::Mat_<float>({1, 5}, {1, kNaN, kNaN, kInfinity, 7})));
    const Image b = backend->upload(imageOf(cv::Mat_<float>({1, 5}, {1, kNaN, 3, kInfinity, 4})));
    const Difference found = backend->difference({a}, {b}, a.size());
    QCOMPARE(found.count, 2U);
    QCOMPARE(backend->sample({found.sizes}, {{5, 1}, {}}),
             (std::vector<double>{0, 0, kInfinity, 0, 3}));
  }
};

const bool kViewRegistered = registerSuite<ViewTest>("view");

}  // namespace limen::testing

#include "view_test.moc"

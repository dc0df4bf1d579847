#include <opencv2/imgproc.hpp>

#include <format>

#include "core/text.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

/// A random image and random settings for the `canny` recipe, with what the reference makes of
/// them.
struct EdgeCase {
  Image source;
  std::string weights;
  double sigma;
  int size;
  reference::Sobel sobel;
  std::vector<std::string> settings;
  double low = 0;
  double high = 0;
  reference::Grid gray, blurred, ridges, edges;
  reference::Gradient gradient;

  explicit EdgeCase(Dice dice)
      : source(randomSource(dice)),
        weights(dice.among({"bt601", "bt601", "bt709", "mean", "red", "green", "blue"})),
        sigma(dice.among(
            {0.0, 0.3, 0.5, 1.4, 1.4, dice.real(0.1, 4), dice.oneIn(3) ? dice.real(4, 50) : 1.0})),
        size(dice.among({0, 0, 5, 5, 3, 1, 2 * dice.between(0, 12) + 1})),
        sobel{dice.among({3, 3, 5, 7}), dice.oneIn(2)} {
    const reference::Depth depth = depthOf(source.type);
    gray = reference::gray(channelsOf(source), weights, depth);
    blurred = reference::blur(gray, sigma, size, depth);
    gradient = reference::gradient(blurred, sobel, depth);
    ridges = reference::thin(gradient);
    settings = {"gray.weights=" + weights, std::format("blur.sigma={}", sigma),
                std::format("blur.size={}", size),
                std::format("gradient.aperture={}", sobel.aperture),
                sobel.l2 ? "gradient.norm=l2" : "gradient.norm=l1"};
    chooseThresholds(dice, reference::automaticHigh(ridges, sobel, depth));
    edges = reference::hysteresis(ridges, sobel, low, high);
  }

 private:
  static Image randomSource(Dice& dice) {
    const Size size = dice.size();
    const PixelType type = dice.pixelType();
    return dice.image(size, type, dice.among({1, 3}));
  }

  void chooseThresholds(Dice& dice, double automatic) {
    high = automatic;
    const bool typedHigh = !dice.oneIn(3);
    if (typedHigh)
      settings.push_back(std::format("edges.high={}", high = automatic * dice.real(0.5, 2.5)));
    low = high / 2;
    if (dice.oneIn(3)) return;
    settings.push_back(std::format(
        "edges.low={}", low = high * dice.among({0.0, 1.0, dice.real(0, typedHigh ? 1 : 1.5)})));
    high = std::max(high, low);
  }
};

class EdgesTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    constexpr unsigned kCases = 260;
    for (unsigned seed = 0; seed < kCases; ++seed) cases_.emplace_back(Dice(seed));
  }

  void separateStagesEqualReference_data() { addBackendRows(); }
  void separateStagesEqualReference() {
    ENGINE_OF_ROW();
    for (const EdgeCase& each : cases_) {
      const Trial trial(engine, each.source, "canny", each.settings, {"all"});
      VERIFY_SAME(difference(trial["gray"], each.gray), trial.context());
      VERIFY_SAME(difference(trial["blur"], each.blurred), trial.context());
      VERIFY_SAME(difference(trial["gradient.gx"], each.gradient.gx), trial.context());
      VERIFY_SAME(difference(trial["gradient.gy"], each.gradient.gy), trial.context());
      VERIFY_SAME(difference(trial["gradient"], each.gradient.magnitude), trial.context());
      VERIFY_SAME(difference(trial["thin"], each.ridges), trial.context());
      VERIFY_SAME(edgeDifference(trial, each), trial.context());
    }
  }

  void fusedStagesEqualReference_data() { addBackendRows(); }
  void fusedStagesEqualReference() {
    ENGINE_OF_ROW();
    for (const EdgeCase& each : cases_) {
      const Trial toEdges(engine, each.source, "canny", each.settings, {"edges"});
      VERIFY_SAME(edgeDifference(toEdges, each), toEdges.context());
      const Trial toRidges(engine, each.source, "canny", each.settings, {"thin"});
      VERIFY_SAME(difference(toRidges["thin"], each.ridges), toRidges.context());
    }
  }

  /// The reference compares numbers. Saved files must match in NaN payloads and signs of zero too.
  void savedBytesAreTheSameEverywhere_data() { addBackendRows(); }
  void savedBytesAreTheSameEverywhere() {
    ENGINE_OF_ROW();
    Engine plain(makeCpuBackend(1));
    for (const EdgeCase& each : cases_) {
      const Trial trial(engine, each.source, "canny", each.settings, {"all"});
      const Trial expected(plain, each.source, "canny", each.settings, {"all"});
      for (const char* port : {"gray", "blur", "gradient", "gradient.direction", "gradient.gx",
                               "gradient.gy", "thin"}) {
        const Image saved = engine.backend().download(trial.value(port).plain(engine.backend()));
        VERIFY_SAME(difference(saved, expected.value(port).plain(plain.backend())),
                    port + (" of " + trial.context()));
      }
    }
  }

  void referenceEqualsOpenCv() {
    for (const EdgeCase& each : cases_) {
      if (each.source.type != PixelType::U8 ||
          (each.source.channels == 3 && each.weights != "bt601"))
        continue;
      const std::string context = std::format("{}x{} {}", each.source.width, each.source.height,
                                              joined(each.settings, " "));
      cv::Mat image = matOf(each.source).clone();
      if (each.source.channels == 3) cv::cvtColor(image, image, cv::COLOR_RGB2GRAY);
      VERIFY_SAME(difference(imageOf(image), each.gray), context);
      if (each.sigma > 0) cv::GaussianBlur(image, image, {each.size, each.size}, each.sigma);
      VERIFY_SAME(difference(imageOf(image), each.blurred), context);
      cv::Mat edges;
      cv::Canny(image, edges, each.low, each.high, each.sobel.aperture, each.sobel.l2);
      VERIFY_SAME(difference(imageOf(edges), each.edges), context);
    }
  }

  void tapsAreTheDocumentedOnes() {
    QCOMPARE(Taps::gaussian(1.4, 5, PixelType::U8).weights, (std::vector<float>{78, 61, 28}));
    QCOMPARE(blurSizeFor(1.4, PixelType::U8), 9);
    QCOMPARE(blurSizeFor(kMaxSigma, PixelType::U16), 2 * kMaxBlurRadius + 1);
  }

  void directionIsAtan2() {
    Dice dice(1);
    for (int i = 0; i < 20000; ++i) {
      const int reach = dice.among({2, 1020});
      const auto gx = static_cast<float>(dice.between(-reach, reach));
      const auto gy = static_cast<float>(dice.between(-reach, reach));
      QVERIFY(std::abs(directionDegrees(gx, gy) -
                       std::atan2(double{gy}, double{gx}) * 180 / CV_PI) < 1e-4);
    }
  }

  void cameraHasTheKnownCounts_data() { addBackendRows(); }
  void cameraHasTheKnownCounts() {
    ENGINE_OF_ROW();
    const auto count = [&](const char* low, const char* high) {
      return Trial(engine, sample("camera.png"), "canny",
                   {"blur.size=0", "gradient.norm=l1", low, high}, {"edges"})
          .stage("edges")
          .figure("count");
    };
    QCOMPARE(count("edges.low=50", "edges.high=50"), 12421);
    QCOMPARE(count("edges.low=150", "edges.high=150"), 5255);
    QCOMPARE(count("edges.low=50", "edges.high=150"), 5255 + 1540);
    QCOMPARE(count("edges.low=50", "edges.high=1e300"), 0);
  }

  void hysteresisFollowsALongSpiral_data() { addBackendRows(); }
  void hysteresisFollowsALongSpiral() {
    const auto backend = backendOfRow();
    if (!backend) return;
    const cv::Mat line = spiral({1501, 1203}, 2, 255);
    for (const int strongStart : {200, 100}) {
      cv::Mat ridges;
      line.convertTo(ridges, CV_32S, 75.0 / 255);
      ridges.at<int>(1, 1) = strongStart;
      const Edges edges = backend->edges(
          Magnitudes{backend->upload(imageOf(ridges)), {3, Norm::L1}, PixelType::U8}, {50, 100});
      VERIFY_SAME(difference(backend->download(edges.mask),
                             imageOf(strongStart > 100 ? line : cv::Mat(line * 0))),
                  "the spiral");
    }
  }

  /// Dense random ridges join in every way across words, bands and tiles.
  void hysteresisEqualsReferenceOnMazes_data() { addBackendRows(); }
  void hysteresisEqualsReferenceOnMazes() {
    const auto backend = backendOfRow();
    if (!backend) return;
    for (const int low : {5000, 6000, 7000}) {
      cv::Mat ridges(333, 1100, CV_32S);
      cv::RNG(low).fill(ridges, cv::RNG::UNIFORM, 0, 10000);
      const Image stored = imageOf(ridges);
      const Edges edges = backend->edges(
          Magnitudes{backend->upload(stored), {3, Norm::L1}, PixelType::U8}, {1.0 * low, 9995});
      VERIFY_SAME(difference(backend->download(edges.mask),
                             reference::hysteresis(gridOf(stored), {3, false}, low, 9995)),
                  "a maze");
    }
  }

  /// Few enough to be followed one by one, across every seam, down to strips of a single row.
  void loneChainsCrossEverySeam() {
    for (const Size size : {Size{40000, 5}, Size{40000, 13}, Size{9000, 97}}) {
      cv::Mat ridges = cv::Mat::zeros(size.height, size.width, CV_32S);
      for (int start = 0; start < size.height; start += size.height / 4) {
        ridges.col(70 * start) = 75;
        ridges.at<int>(start, 70 * start) = 200;
      }
      for (const int threads : {2, 3, 5}) {
        const Edges edges = makeCpuBackend(threads)->edges(
            Magnitudes{imageOf(ridges), {3, Norm::L1}, PixelType::U8}, {50, 100});
        VERIFY_SAME(difference(edges.mask, imageOf(ridges > 0)),
                    std::format("{} threads", threads));
      }
    }
  }

  void extremeShapesWork_data() { addBackendRows(); }
  void extremeShapesWork() {
    ENGINE_OF_ROW();
    for (const Size size :
         {Size{1, 1}, Size{1, 70001}, Size{70001, 1}, Size{70001, 4}, Size{4, 70001}}) {
      const Image source = Dice(size.width).image(size, PixelType::U8, 3);
      const reference::Grid gray = reference::gray(channelsOf(source), "bt601", 8);
      const reference::Grid ridges =
          reference::thin(reference::gradient(reference::blur(gray, 1.4, 5, 8), {3, true}, 8));
      const double high = reference::automaticHigh(ridges, {3, true}, 8);
      for (const bool fuse : {true, false}) {
        const Trial trial(engine, source, "canny", {}, {"edges"}, {.fuse = fuse});
        VERIFY_SAME(
            difference(trial["edges"], reference::hysteresis(ridges, {3, true}, high / 2, high)),
            trial.context());
      }
    }
  }

 private:
  static std::string edgeDifference(const Trial& trial, const EdgeCase& expected) {
    const StageResult& found = trial.stage("edges");
    if (found.figure("low") != expected.low || found.figure("high") != expected.high) {
      return std::format("thresholds are {} and {}, not {} and {}", found.figure("low"),
                         found.figure("high"), expected.low, expected.high);
    }
    const auto count = std::count(expected.edges.values.begin(), expected.edges.values.end(), 255);
    const std::string pixels = difference(trial["edges"], expected.edges);
    return pixels.empty() && found.figure("count") != static_cast<double>(count)
               ? "the count is wrong"
               : pixels;
  }

  std::vector<EdgeCase> cases_;
};

const bool kEdgesRegistered = registerSuite<EdgesTest>("edges");

}  // namespace limen::testing

#include "edges_test.moc"

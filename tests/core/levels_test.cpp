#include <algorithm>
#include <opencv2/imgproc.hpp>

#include <format>

#include "core/text.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/table.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class LevelsTest : public QObject {
  Q_OBJECT

 private slots:
  void methodsAgreeWithThePeers_data() {
    QTest::addColumn<QString>("image");
    for (const char* name : {"brick.png", "camera.png", "cell.png", "coins.png", "gravel.png",
                             "microaneurysms.png", "text.png"})
      QTest::newRow(name) << name;
  }
  void methodsAgreeWithThePeers() {
    QFETCH(const QString, image);
    std::filesystem::path path = "resources/samples/" + image.toStdString();
    if (!exists(path) && thirdPartyData().empty()) QSKIP("LIMEN_TEST_DATA is not set");
    if (!exists(path)) path = thirdPartyData() / "samples" / image.toStdString();
    const auto backend = makeCpuBackend();
    const Image gray = readImage(path);
    QMap<QString, QString> peers;
    for (const TableRow& row : readTable("tests/data/reference/thresholds.csv")) {
      if (row["image"] == image) peers[row["tool"] + ' ' + row["method"]] = row["threshold"];
    }
    const auto offsetFrom = [&](const char* peer, Method method) {
      return std::abs(backend->levels().choose(gray, method) -
                      std::floor(peers.value(peer).toDouble()));
    };
    QCOMPARE(offsetFrom("opencv otsu", Method::Otsu), 0);
    QCOMPARE(offsetFrom("scikit-image triangle", Method::Triangle), 0);
    QCOMPARE(offsetFrom("scikit-image yen", Method::Yen), 0);
    QCOMPARE(offsetFrom("scikit-image mean", Method::Mean), 0);
    QCOMPARE(offsetFrom("scikit-image isodata", Method::IsoData), 0);
    QCOMPARE(offsetFrom("scikit-image li", Method::Li), 0);
    QCOMPARE_LE(offsetFrom("imagej MaxEntropy", Method::MaxEntropy), 1);
    QCOMPARE_LE(offsetFrom("imagej Moments", Method::Moments), 1);
    QCOMPARE_LE(offsetFrom("imagej Huang", Method::Huang), 1);
    for (const int classes : {3, 4}) {
      const auto levels = backend->levels().classify(gray, classes).levels;
      QCOMPARE(QString::fromStdString(joined(std::span(*levels).first(classes - 1), ";")),
               peers[QString("scikit-image multiotsu%1").arg(classes)]);
    }
  }

  void everyMethodGivesTheSameMaskAtAnyDepth() {
    Engine engine(makeCpuBackend());
    const Image coins = sample("coins.png");
    cv::Mat deep;
    matOf(coins).convertTo(deep, CV_16U, 257);
    for (const char* method : kMethods) {
      const std::vector<std::string> settings{std::format("method={}", method)};
      VERIFY_SAME(difference(through(engine, imageOf(deep), "threshold", settings),
                             through(engine, coins, "threshold", settings)),
                  method);
    }
  }

  void multiOtsuFindsFivePlateausOfSixteenBits() {
    Engine engine(makeCpuBackend());
    cv::Mat classes(100, 500, CV_8U);
    cv::Mat deep(classes.size(), CV_16U);
    for (int i = 0; i < 5; ++i) {
      classes.colRange(100 * i, 100 * i + 100) = std::floor(255 * i / 4.0);
      cv::RNG(i).fill(deep.colRange(100 * i, 100 * i + 100), cv::RNG::UNIFORM, 13000 * i,
                      13000 * i + 8000);
    }
    VERIFY_SAME(
        difference(through(engine, imageOf(deep), "classes", {"count=5"}), imageOf(classes)),
        "five classes");
  }

  void noOtherCutsSeparateTheClassesBetter_data() { addBackendRows(); }
  void noOtherCutsSeparateTheClassesBetter() {
    const auto backend = backendOfRow();
    if (!backend) return;
    for (unsigned seed = 0; seed < 30; ++seed) {
      Dice dice(seed);
      const int classes = dice.between(3, kMaxClasses);
      cv::Mat_<std::uint16_t> pixels(1, dice.between(12, 40));
      for (std::uint16_t& pixel : pixels) pixel = dice.between(0, UINT16_MAX);
      std::ranges::sort(pixels);
      const auto levels =
          backend->levels().classify(backend->upload(imageOf(pixels)), classes).levels;
      backend->finish();
      double score = 0;
      int start = 0;
      for (int i = 0; i < classes; ++i) {
        const int end = i + 1 < classes ? cv::countNonZero(pixels <= levels->at(i)) : pixels.cols;
        score += scoreOf(pixels.colRange(std::exchange(start, end), end));
      }
      QCOMPARE(score, bestScore(pixels, classes));
    }
  }

  void everyMethodChoosesAsThePlainCpuDoes_data() { addBackendRows(); }
  void everyMethodChoosesAsThePlainCpuDoes() {
    ENGINE_OF_ROW();
    Engine plain(makeCpuBackend(1));
    for (unsigned seed = 0; seed < 12; ++seed) {
      Dice dice(seed);
      const Image gray =
          dice.image({dice.between(1, 400), dice.between(1, 300)}, dice.pixelType(), 1);
      const auto compare = [&](const char* type, const std::string& setting) {
        VERIFY_SAME(difference(through(engine, gray, type, {setting}),
                               through(plain, gray, type, {setting})),
                    std::format("seed {}, {}", seed, setting));
      };
      for (const char* method : kMethods) compare("threshold", std::format("method={}", method));
      compare("classes", std::format("count={}", dice.between(3, kMaxClasses)));
    }
  }

  void theLogarithmIsGoodToTwelveDigits() {
    for (int step = -2000; step <= 2000; ++step) {
      const double value = std::pow(1.013, step);
      QCOMPARE_LE(std::abs(logarithm(value) - std::log(value)), 1e-12 * std::abs(std::log(value)));
    }
  }

 private:
  static constexpr std::array kMethods{"otsu", "triangle",    "yen",     "li",   "isodata",
                                       "mean", "max-entropy", "moments", "huang"};

  /// Summed over the classes, it grows with the variance between them.
  static double scoreOf(const cv::Mat& members) {
    return std::pow(cv::sum(members)[0], 2) / members.cols;
  }

  // NOLINTNEXTLINE(misc-no-recursion): it tries every cut, one class at a time.
  static double bestScore(const cv::Mat& sorted, int classes) {
    if (classes == 1) return scoreOf(sorted);
    double best = 0;
    for (int end = 1; end + classes - 1 <= sorted.cols; ++end)
      best = std::max(best, scoreOf(sorted.colRange(0, end)) +
                                bestScore(sorted.colRange(end, sorted.cols), classes - 1));
    return best;
  }
};

const bool kLevelsRegistered = registerSuite<LevelsTest>("levels");

}  // namespace limen::testing

#include "levels_test.moc"

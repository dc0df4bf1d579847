#include <algorithm>
#include <opencv2/imgproc.hpp>

#include <format>

#include "core/text.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/table.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {
namespace {

/// Spikes, narrow peaks and thin tails, some mirrored so that two answers tie.
cv::Mat_<std::uint16_t> sortedLumps(Dice& dice) {
  std::vector<std::uint16_t> values;
  const bool mirrored = dice.oneIn(4);
  for (int lump = dice.between(1, 5); lump > 0; --lump) {
    const int middle =
        dice.among({0, UINT16_MAX, dice.between(0, UINT16_MAX), dice.between(0, 4095)});
    const int reach = dice.among({0, 3, 40, 3000, 30000});
    for (int left = reach < 100 ? dice.among({1, 50, 30000}) : dice.among({3, 400}); left > 0;
         --left) {
      values.push_back(cv::saturate_cast<std::uint16_t>(middle + dice.between(0, reach) -
                                                        dice.between(0, reach)));
      if (mirrored) values.push_back(UINT16_MAX - values.back());
    }
  }
  std::ranges::sort(values);
  return cv::Mat(values, true).reshape(1, 1);
}

/// Multi-level Otsu in the plain way, which tries every class.
class Runs {
 public:
  explicit Runs(const cv::Mat_<std::uint16_t>& sorted) {
    const double mean = std::round(cv::mean(sorted)[0]);
    for (const int value : sorted) {
      if (value != upTo_.back().value) upTo_.push_back(upTo_.back());
      upTo_.back() = {value, upTo_.back().count + 1, upTo_.back().sum + value - mean};
    }
  }

  double bestScore(int classes) const {
    std::vector<double> best(upTo_.size(), -HUGE_VAL);
    best[0] = 0;
    for (int added = 0; added < classes; ++added) {
      for (std::size_t end = best.size() - 1; end > 0; --end) {
        for (std::size_t start = 0; start < end; ++start)
          best[end] = std::max(best[end], best[start] + scoreOf(start, end));
      }
    }
    return best.back();
  }

  double scoreAt(std::span<const float> levels) const {
    double score = 0;
    std::size_t start = 0;
    for (std::size_t end = 1; end < upTo_.size(); ++end) {
      if (end + 1 == upTo_.size() ||
          std::ranges::contains(levels, static_cast<float>(upTo_[end].value)))
        score += scoreOf(std::exchange(start, end), end);
    }
    return score;
  }

 private:
  struct UpTo {
    int value = -1;
    double count = 0;
    double sum = 0;
  };

  /// Summed over the classes, it grows with the variance between them.
  double scoreOf(std::size_t start, std::size_t end) const {
    const double sum = upTo_[end].sum - upTo_[start].sum;
    return sum * sum / (upTo_[end].count - upTo_[start].count);
  }

  std::vector<UpTo> upTo_{UpTo{}};
};

}  // namespace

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
      return std::abs(backend->levels().choose(backend->countsOf(gray).get(), gray.type, method) -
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
    for (unsigned seed = 0; seed < 150; ++seed) {
      Dice dice(seed);
      const int classes = dice.between(3, kMaxClasses);
      const cv::Mat_<std::uint16_t> pixels = sortedLumps(dice);
      const auto levels =
          backend->levels().classify(backend->upload(imageOf(pixels)), classes).levels;
      backend->finish();
      const Runs runs(pixels);
      const double best = runs.bestScore(classes);
      QVERIFY2(runs.scoreAt(*levels) >= best * (1 - 1e-14), qPrintable(QString::number(seed)));
    }
  }

  void aLevelIsTheGreatestValueOfItsClass_data() { addBackendRows(); }
  void aLevelIsTheGreatestValueOfItsClass() {
    const auto backend = backendOfRow();
    if (!backend) return;
    for (int gap = 20; gap < 2000; gap += 20) {
      // One pixel lies just past the middle of the first two classes.
      cv::Mat_<std::uint16_t> pixels(3, 1000);
      pixels.row(0) = 0;
      pixels.row(1) = 2 * gap;
      pixels.row(2) = 5 * gap;
      pixels(2, 0) = gap + 1;
      const auto levels = backend->levels().classify(backend->upload(imageOf(pixels)), 3).levels;
      backend->finish();
      QCOMPARE(levels->at(0), 0);
      QCOMPARE(levels->at(1), 2 * gap);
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
};

const bool kLevelsRegistered = registerSuite<LevelsTest>("levels");

}  // namespace limen::testing

#include "levels_test.moc"

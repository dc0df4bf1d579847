#include "core/analysis/levels.hpp"
#include <opencv2/imgproc.hpp>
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
    QFETCH(QString, image);
    std::filesystem::path path = "resources/samples/" + image.toStdString();
    if (!exists(path) && thirdPartyData().empty()) QSKIP("LIMEN_TEST_DATA is not set");
    if (!exists(path)) path = thirdPartyData() / "samples" / image.toStdString();
    const Histogram histogram = makeCpuBackend()->histogram(readImage(path));
    QMap<QString, QString> peers;
    for (const TableRow& row : readTable("tests/data/reference/thresholds.csv")) {
      if (row["image"] == image) peers[row["tool"] + ' ' + row["method"]] = row["threshold"];
    }
    const auto offsetFrom = [&](const char* peer, Method method) {
      return std::abs(levelBy(method, histogram) - std::floor(peers.value(peer).toDouble()));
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
      QCOMPARE(QString::fromStdString(
                   fmt::format("{}", fmt::join(multiOtsuLevels(histogram, classes), ";"))),
               peers[QString("scikit-image multiotsu%1").arg(classes)]);
    }
  }

  void everyMethodGivesTheSameMaskAtAnyDepth() {
    Engine engine(makeCpuBackend());
    const Image coins = sample("coins.png");
    cv::Mat deep;
    matOf(coins).convertTo(deep, CV_16U, 257);
    for (const char* method :
         {"otsu", "triangle", "yen", "li", "isodata", "mean", "max-entropy", "moments", "huang"}) {
      const std::vector<std::string> settings{fmt::format("method={}", method)};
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
};

const bool kLevelsRegistered = registerSuite<LevelsTest>("levels");

}  // namespace limen::testing

#include "levels_test.moc"

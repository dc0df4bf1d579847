#include <algorithm>
#include <opencv2/imgproc.hpp>

#include <format>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class LabelsTest : public QObject {
  Q_OBJECT

 private slots:
  void randomMasksEqualReference_data() { addBackendRows(); }
  void randomMasksEqualReference() {
    const auto backend = backendOfRow();
    if (!backend) return;
    for (unsigned seed = 0; seed < 100; ++seed) {
      Dice dice(seed);
      const Image image = dice.image(dice.size(), PixelType::U8, 1);
      const Image mask = imageOf(matOf(image) > dice.among({-1, 3, 100, 128, 150, 220, 255}));
      VERIFY_SAME(labelDifference(*backend, mask), std::format("seed {}", seed));
    }
  }

  void hardShapesEqualReference_data() { addBackendRows(); }
  void hardShapesEqualReference() {
    const auto backend = backendOfRow();
    if (!backend) return;
    VERIFY_SAME(labelDifference(*backend, imageOf(spiral({901, 703}, 2, 255))), "a spiral");
    const cv::Mat diagonal = cv::Mat::eye(2, 2, CV_8U) * 255;
    VERIFY_SAME(labelDifference(*backend, imageOf(cv::repeat(diagonal, 150, 300))), "a chessboard");
    for (const Size size : {Size{70001, 4}, Size{1, 70001}}) {
      cv::Mat noise(size.height, size.width, CV_8U);
      cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 2);
      VERIFY_SAME(labelDifference(*backend, imageOf(noise)), "a long strip");
    }
  }

  void coinsEqualOpenCv_data() { addBackendRows(); }
  void coinsEqualOpenCv() {
    ENGINE_OF_ROW();
    const Trial trial(engine, sample("coins.png"), "otsu-objects", {}, {"threshold", "objects"});
    cv::Mat labels;
    cv::Mat stats;
    cv::Mat centroids;
    const int count = cv::connectedComponentsWithStats(matOf(trial["threshold"]), labels, stats,
                                                       centroids, 8, CV_32S, cv::CCL_WU) -
                      1;
    VERIFY_SAME(difference(trial["objects"], imageOf(labels)), "coins");
    QCOMPARE(trial.stage("objects").figure("count"), count);
    int label = 0;
    for (const ObjectStats& object :
         engine.backend().download(std::get<Objects>(trial.value("objects").detail))) {
      QCOMPARE(static_cast<int>(object.area), stats.at<int>(++label, cv::CC_STAT_AREA));
      QCOMPARE(object.centroidX(), centroids.at<double>(label, 0));
      QCOMPARE(object.centroidY(), centroids.at<double>(label, 1));
    }
    QCOMPARE(label, count);
  }

 private:
  static std::string labelDifference(Backend& backend, const Image& mask) {
    for (const Connectivity connectivity : {Connectivity::Eight, Connectivity::Four}) {
      std::vector<reference::Object> expected;
      const reference::Grid labels =
          reference::label(gridOf(mask), connectivity == Connectivity::Eight, expected);
      const Objects objects = backend.label(backend.upload(mask), connectivity);
      if (std::string pixels = difference(backend.download(objects.labels), labels);
          !pixels.empty())
        return pixels;
      const std::vector<ObjectStats> table = backend.download(objects);
      const auto same = [](const ObjectStats& a, const reference::Object& b) {
        return std::cmp_equal(a.area, b.area) && std::cmp_equal(a.sumX, b.sumX) &&
               std::cmp_equal(a.sumY, b.sumY) && a.left == b.left && a.top == b.top &&
               a.right == b.right && a.bottom == b.bottom;
      };
      if (!std::ranges::equal(table, expected, same)) return "the table differs";
    }
    return {};
  }
};

const bool kLabelsRegistered = registerSuite<LabelsTest>("labels");

}  // namespace limen::testing

#include "labels_test.moc"

#include <format>
#include <opencv2/imgproc.hpp>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class ShapesTest : public QObject {
  Q_OBJECT

 private slots:
  void distanceIsExact_data() { addBackendRows(); }
  void distanceIsExact() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 60; ++seed) {
      cv::Mat mask = randomMask(seed);
      mask.at<std::uint8_t>(mask.rows / 3, mask.cols / 2) = 0;
      VERIFY_SAME(difference(through(engine, imageOf(mask), "distance"), distancesIn(mask)),
                  std::format("seed {}", seed));
    }
  }

  void distanceReachesAcrossWideImages_data() { addBackendRows(); }
  void distanceReachesAcrossWideImages() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 20; ++seed) {
      Dice dice(seed);
      cv::Mat mask(dice.between(1, 300), dice.between(250, 2000), CV_8U, 255);
      for (int clear = dice.between(1, 8); clear > 0; --clear)
        mask.at<std::uint8_t>(dice.between(0, mask.rows - 1), dice.between(0, mask.cols - 1)) = 0;
      VERIFY_SAME(difference(through(engine, imageOf(mask), "distance"), distancesIn(mask)),
                  std::format("seed {}", seed));
    }
  }

  void fillSmallAndBorderEqualOpenCvsFloods_data() { addBackendRows(); }
  void fillSmallAndBorderEqualOpenCvsFloods() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 40; ++seed) {
      const cv::Mat mask = randomMask(seed);
      const Image image = imageOf(mask);
      const std::string context = std::format("seed {}", seed);
      VERIFY_SAME(difference(through(engine, image, "fill"), imageOf(mask | enclosed(~mask, 4))),
                  context);
      VERIFY_SAME(difference(through(engine, image, "border"), imageOf(enclosed(mask, 8))),
                  context);
      cv::Mat_<int> labels;
      cv::Mat_<int> stats;
      cv::Mat centroids;
      cv::connectedComponentsWithStats(mask, labels, stats, centroids, 8);
      for (int& label : labels) label = label > 0 && stats(label, cv::CC_STAT_AREA) >= 12 ? 1 : 0;
      VERIFY_SAME(difference(through(engine, image, "small", {"min_area=12"}), imageOf(labels > 0)),
                  context);
    }
  }

  void logicCombinesTwoMasks_data() { addBackendRows(); }
  void logicCombinesTwoMasks() {
    ENGINE_OF_ROW();
    const Image coins = sample("coins.png");
    Recipe recipe = lineOf({"threshold", "local", "logic"}, {});
    recipe.stage("local").inputs = {{"gray"}};
    recipe.stage("logic").inputs = {{"threshold"}, {"local"}};
    const Trial masks(engine, Source(coins), recipe);
    const cv::Mat a = matOf(masks["threshold"]).clone();
    const cv::Mat b = matOf(masks["local"]).clone();
    for (const auto& [name, expected] : std::map<std::string, cv::Mat>{
             {"and", a & b}, {"or", a | b}, {"xor", a ^ b}, {"and-not", a & ~b}}) {
      recipe.set("logic.operation=" + name);
      VERIFY_SAME(difference(Trial(engine, Source(coins), recipe)["logic"], imageOf(expected)),
                  name);
    }
  }

  void splitPartsDiscsAndLeavesEllipses_data() { addBackendRows(); }
  void splitPartsDiscsAndLeavesEllipses() {
    ENGINE_OF_ROW();
    for (const int radius : {8, 20, 90}) {
      cv::Mat mask = cv::Mat::zeros(10 * radius, 10 * radius, CV_8U);
      for (int i = 0; i < 4; ++i)
        cv::circle(mask, {2 * radius + i * radius * 17 / 10, 2 * radius + i % 2 * radius / 3},
                   radius, 255, cv::FILLED);
      cv::ellipse(mask, {5 * radius, 7 * radius}, {3 * radius, radius}, 25, 0, 360, 255,
                  cv::FILLED);
      const cv::Mat split = matOf(through(engine, imageOf(mask), "split")).clone();
      cv::Mat labels;
      QCOMPARE(cv::connectedComponents(split, labels, 8) - 1, 5);
      QCOMPARE(cv::countNonZero(split & ~mask), 0);
      QVERIFY(cv::countNonZero(mask & ~split) < 3 * 2 * radius);
    }
  }

  void splitLeavesRodsAtAnyAngle_data() { addBackendRows(); }
  void splitLeavesRodsAtAnyAngle() {
    ENGINE_OF_ROW();
    for (const double width : {5.5, 6.5, 10.3, 16.5, 30.7}) {
      for (int degrees = 0; degrees < 180; degrees += 4) {
        const cv::Point2d along = {std::cos(degrees * CV_PI / 180),
                                   std::sin(degrees * CV_PI / 180)};
        cv::Mat mask(200, 200, CV_8U);
        mask.forEach<std::uint8_t>([&](std::uint8_t& value, const int* at) {
          const cv::Point2d place(at[1] - 100.2, at[0] - 99.9);
          const double beyondEnd = std::max(std::abs(place.dot(along)) - 70, 0.0);
          value = std::hypot(beyondEnd, place.cross(along)) < width / 2 ? 255 : 0;
        });
        VERIFY_SAME(difference(through(engine, imageOf(mask), "split"), imageOf(mask)),
                    std::format("{} wide at {} degrees", width, degrees));
      }
    }
  }

 private:
  static Image distancesIn(const cv::Mat& mask) {
    // DIST_L2, which OpenCV 4 and 5 declare in different modules.
    constexpr int kEuclidean = 2;
    cv::Mat distances;
    cv::distanceTransform(mask, distances, kEuclidean, cv::DIST_MASK_PRECISE);
    return imageOf(distances);
  }

  static cv::Mat randomMask(unsigned seed) {
    Dice dice(seed);
    const Image image = dice.image(dice.size(), PixelType::U8, 1);
    return matOf(image) > dice.among({-1, 3, 30, 100, 128, 150, 220});
  }

  /// The pieces of a mask that do not reach the frame.
  static cv::Mat enclosed(const cv::Mat& mask, int connectivity) {
    cv::Mat framed;
    cv::copyMakeBorder(mask, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 255);
    cv::floodFill(framed, {0, 0}, 0, nullptr, 0, 0, connectivity);
    return framed({1, 1, mask.cols, mask.rows});
  }
};

const bool kShapesRegistered = registerSuite<ShapesTest>("shapes");

}  // namespace limen::testing

#include "shapes_test.moc"

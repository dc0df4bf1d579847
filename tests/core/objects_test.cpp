#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <format>
#include <map>
#include <opencv2/imgproc.hpp>
#include "core/objects/object_table.hpp"
#include "core/objects/outlines.hpp"
#include "core/recipe/editing.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/table.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class ObjectsTest : public QObject {
  Q_OBJECT

 private slots:
  void coinsMeasureAsInImageJAndScikitImage_data() { addBackendRows(); }
  void coinsMeasureAsInImageJAndScikitImage() {
    ENGINE_OF_ROW();
    const Trial trial(engine, sample("coins.png"), "otsu-objects", {"objects.min_area=50"},
                      {"objects"});
    const ObjectTable table = ObjectTable::of(trial.value("objects"), engine.backend(), {});
    const QList<TableRow> scikit = readTable("tests/data/reference/coins_skimage.csv");
    const QList<TableRow> imageJ = readTable("tests/data/reference/coins_imagej.csv");
    QCOMPARE(table.size(), 24);
    for (int i = 0; i < 24; ++i) {
      const Measures& own = table.inPixels[i];
      const std::vector<std::pair<double, QString>> pairs{
          {own.area, scikit[i]["area"]},
          {own.centroidX, scikit[i]["centroid_x"]},
          {own.centroidY, scikit[i]["centroid_y"]},
          {own.left, scikit[i]["bbox_x"]},
          {own.top, scikit[i]["bbox_y"]},
          {own.width, scikit[i]["bbox_w"]},
          {own.height, scikit[i]["bbox_h"]},
          {own.perimeter, scikit[i]["perimeter_crofton"]},
          {own.mean, scikit[i]["mean"]},
          {own.sum / own.area, imageJ[i]["Mean"]},
          {own.feretMax, imageJ[i]["Feret"]},
          {own.solidity, imageJ[i]["Solidity"]},
          {own.majorAxis / own.minorAxis, imageJ[i]["AR"]}};
      for (const auto& [actual, expected] : pairs)
        QCOMPARE(QString::number(actual, 'f', 4), QString::number(expected.toDouble(), 'f', 4));
      // ImageJ turns the outline in steps of half a degree.
      QCOMPARE_LT(std::abs(own.feretMin / imageJ[i]["MinFeret"].toDouble() - 1), 0.005);
    }
  }

  void aDiscMeasuresAsACircleInItsOwnUnits() {
    cv::Mat_<std::uint8_t> oval(220, 420);
    oval.forEach([](std::uint8_t& value, const int* at) {
      value = std::hypot(at[0] - 110, (at[1] - 210) / 2.0) <= 100 ? 7 : 0;
    });
    cv::Mat disc;
    cv::resize(oval, disc, {}, 0.5, 1, cv::INTER_NEAREST);
    for (const auto& [pixels, across] : {std::pair<cv::Mat, double>(disc, 1), {oval, 0.5}}) {
      const Measures own = tableOf(pixels, PixelSize{across, 1, "um", {}}).inMicrometres.at(0);
      QCOMPARE_LT(std::abs(own.perimeter / (200 * CV_PI) - 1), 0.01);
      QCOMPARE_LT(std::abs(own.area / (10000 * CV_PI) - 1), 0.001);
      QCOMPARE_LT(std::abs(own.majorAxis - 200) + std::abs(own.minorAxis - 200), 0.3);
      QVERIFY(own.circularity > 0.98 && own.circularity <= 1);
      QVERIFY(own.least == 7 && own.greatest == 7);
    }
  }

  void anyMeasurementFilters() {
    Engine engine(makeCpuBackend());
    const Image coins = sample("coins.png");
    const ObjectTable all =
        ObjectTable::of(Trial(engine, coins, "otsu-objects", {}, {"objects"}).value("objects"),
                        engine.backend(), {});
    for (const Measurement& each : measurements()) {
      const double limit = all.inPixels.back().*each.member;
      const Trial kept(
          engine, coins, "otsu-objects",
          {std::format("objects.filter={}", each.key), std::format("objects.maximum={}", limit)},
          {"objects"});
      QCOMPARE(kept.stage("objects").figure("count"),
               std::ranges::count_if(
                   all.inPixels, [&](const Measures& own) { return own.*each.member <= limit; }));
    }
  }

  void croppedObjectsKeepTheirPlacesAndIntensities_data() { addBackendRows(); }
  void croppedObjectsKeepTheirPlacesAndIntensities() {
    ENGINE_OF_ROW();
    for (const std::vector<std::string>& types :
         {std::vector<std::string>{"crop", "threshold", "objects"},
          {"threshold", "crop", "objects"}}) {
      const Trial trial(engine, Source(sample("coins.png")),
                        lineOf(types, {"crop.left=300", "crop.top=10", "crop.height=70",
                                       "threshold.level=107", "objects.min_area=50"}));
      const Measures coin =
          ObjectTable::of(trial.value("objects"), engine.backend(), {}).inPixels.at(0);
      QCOMPARE(std::format("{} {} {} {:.4f}", coin.area, coin.left, coin.top, coin.mean),
               "2459 305 16 160.9394");
    }
  }

  void aCropFitsAfterAnyStageOfCount() {
    Engine engine(makeCpuBackend());
    const Image coins = sample("coins.png");
    for (const char* after : {"gray", "blur", "flatten", "threshold", "outline", "split"}) {
      Recipe recipe = builtinRecipe("count");
      recipe.set(addStage(recipe, stageTypeNamed("crop"), {after}) + ".top=160");
      const Trial trial(engine, Source(coins), recipe);
      const auto table = ObjectTable::of(trial.value("objects"), engine.backend(), {});
      QCOMPARE(table.size(), 12);
      const cv::Mat lower = matOf(coins).rowRange(160, coins.height);
      QCOMPARE_LT(
          std::abs(table.inPixels[0].mean - cv::mean(lower, matOf(trial["objects"]) == 1)[0]),
          1e-6);
    }
  }

  void outlinesEncloseExactlyTheirPixels() {
    for (unsigned seed = 0; seed < 30; ++seed) {
      Dice dice(seed);
      const Image image = dice.image({dice.between(1, 40), dice.between(1, 40)}, PixelType::U8, 1);
      const ObjectTable table = tableOf(matOf(image) > dice.among({3, 80, 128}), {});
      const QJsonArray features =
          QJsonDocument::fromJson(table.geoJson().c_str())["features"].toArray();
      QCOMPARE(features.size(), table.size());
      for (int i = 0; i < features.size(); ++i) {
        QCOMPARE(features[i]["properties"]["area_px"].toDouble(), table.inPixels[i].area);
        QCOMPARE(areaOf(features[i]["geometry"].toObject()), table.inPixels[i].area);
      }
    }
  }

  void matchingEqualsAPlainCount_data() { addBackendRows(); }
  void matchingEqualsAPlainCount() {
    ENGINE_OF_ROW();
    Backend& backend = engine.backend();
    for (unsigned seed = 0; seed < 30; ++seed) {
      Dice dice(seed);
      // Noise may have more pairs than the table first has room for.
      cv::Mat mask(dice.between(1, 200), dice.between(1, 300), CV_8U);
      cv::RNG(seed).fill(mask, cv::RNG::UNIFORM, 0, 256);
      mask = mask > dice.among({60, 140, 200});
      const Image labels = backend.label(backend.upload(imageOf(mask)), Connectivity::Four).labels;
      const cv::Mat found = matOf(backend.download(labels)).clone();
      cv::Mat expected;
      cv::connectedComponents(mask, expected, 8);
      std::map<int, int> foundAreas;
      std::map<int, int> expectedAreas;
      std::map<std::pair<int, int>, int> shared;
      for (int i = 0; std::cmp_less(i, mask.total()); ++i) {
        if (found.at<int>(i) == 0) continue;
        ++foundAreas[found.at<int>(i)];
        ++expectedAreas[expected.at<int>(i)];
        ++shared[{found.at<int>(i), expected.at<int>(i)}];
      }
      const auto matched = std::ranges::count_if(shared, [&](const auto& pair) {
        return 3 * pair.second > foundAreas[pair.first.first] + expectedAreas[pair.first.second];
      });
      expected.convertTo(expected, dice.among({CV_16U, CV_32F}));
      const Matching matching = backend.shapes().match(labels, backend.upload(imageOf(expected)));
      QCOMPARE(matching.found, foundAreas.size());
      QCOMPARE(matching.expected, expectedAreas.size());
      QCOMPARE(matching.matched, matched);
    }
  }

  void scoresCountPixelsAndObjects_data() { addBackendRows(); }
  void scoresCountPixelsAndObjects() {
    ENGINE_OF_ROW();
    cv::Mat found = cv::Mat::zeros(40, 100, CV_8U);
    cv::Mat labels = cv::Mat::zeros(40, 100, CV_16U);
    // One match, one that shares exactly half, one extra, and two touching ones that were missed.
    for (const cv::Rect box : {cv::Rect(0, 0, 10, 10), {20, 0, 10, 10}, {40, 0, 10, 5}})
      found(box) = 255;
    int label = 300;
    for (const cv::Rect box :
         {cv::Rect(0, 0, 10, 10), {20, 0, 10, 20}, {60, 0, 10, 10}, {70, 0, 10, 10}})
      labels(box) = ++label;
    const Recipe recipe = lineOf({"objects", "score"}, {});
    const Trial trial(engine, Source(imageOf(found), imageOf(labels)), recipe);
    const StageResult& score = trial.stage("score");
    QCOMPARE(score.figure("precision"), 200.0 / 250);
    QCOMPARE(score.figure("recall"), 200.0 / 500);
    QCOMPARE(score.figure("dice"), 400.0 / 750);
    QCOMPARE(score.figure("object_f1"), 2.0 / 7);
    VERIFY_SAME(difference(trial["score"], imageOf((found & 170) + ((labels > 0) & 85))),
                "the errors");
    QCOMPARE(Trial(engine, Source(imageOf(found), imageOf(labels > 0)), recipe)
                 .stage("score")
                 .figure("expected"),
             3);
    labels.convertTo(labels, CV_32F);
    QCOMPARE(Trial(engine, Source(imageOf(found), imageOf(labels)), recipe)
                 .stage("score")
                 .figure("object_f1"),
             2.0 / 7);
    VERIFY_CONTAINS(Trial(engine, Source(imageOf(found)), recipe).notices(), "no reference");
  }

 private:
  static ObjectTable tableOf(const cv::Mat& mask, const std::optional<PixelSize>& size) {
    Engine engine(makeCpuBackend());
    return ObjectTable::of(
        Trial(engine, Source(imageOf(mask)), lineOf({"objects"}, {})).value("objects"),
        engine.backend(), size);
  }

  /// That of each polygon's first ring, less those of its others.
  static double areaOf(const QJsonObject& geometry) {
    QJsonArray polygons = geometry["coordinates"].toArray();
    if (geometry["type"] == "Polygon") polygons = QJsonArray{QJsonValue(polygons), QJsonArray()};
    double area = 0;
    for (const auto& polygon : polygons) {
      double sign = 1;
      for (const auto& ring : polygon.toArray()) {
        std::vector<cv::Point> corners;
        for (const auto& corner : ring.toArray())
          corners.emplace_back(corner[0].toInt(), corner[1].toInt());
        double twice = 0;
        for (std::size_t i = 1; i < corners.size(); ++i) twice += corners[i - 1].cross(corners[i]);
        area += std::exchange(sign, -1) * std::abs(twice) / 2;
      }
    }
    return area;
  }
};

const bool kObjectsRegistered = registerSuite<ObjectsTest>("objects");

}  // namespace limen::testing

#include "objects_test.moc"

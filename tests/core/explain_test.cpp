#include <format>
#include <opencv2/imgproc.hpp>
#include <set>

#include "core/explain/explanation.hpp"
#include "core/explain/flood.hpp"
#include "core/lessons/lesson.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class ExplainTest : public QObject {
  Q_OBJECT

 private slots:
  void theCamerasFatesAreTheKnownOnes_data() { addBackendRows(); }
  void theCamerasFatesAreTheKnownOnes() {
    ENGINE_OF_ROW();
    Recipe recipe =
        recipeWith("canny", {"blur.size=0", "gradient.norm=l1", "edges.low=50", "edges.high=150"});
    const Source source(sample("camera.png"));
    const Flood flood(EdgeMap(engine, recipe, source, recipe.stage("edges")));
    QCOMPARE(flood.countsAfter(flood.lastWave()),
             (Flood::Counts{512 * 512 - 39393, 39393 - 12421, 5626, 1540, 5255}));
    for (const int high : {50, 77, 150, 301, 2000}) {
      recipe.set(std::format("edges.high={}", high));
      QCOMPARE(flood.edgesAbove(high),
               Trial(engine, source, recipe).stage("edges").figure("count"));
    }
    // Each wave is one step of growth into the rescued pixels.
    const cv::Mat edges =
        matOf(flood.mapAfter(flood.lastWave()).image) >= static_cast<int>(Fate::Rescued);
    cv::Mat reached =
        matOf(flood.mapAfter(flood.lastWave()).image) == static_cast<int>(Fate::Strong);
    for (int wave = 0; wave <= flood.lastWave(); ++wave) {
      QCOMPARE(cv::countNonZero((matOf(flood.mapAfter(wave).image) >=
                                 static_cast<int>(Fate::Rescued)) != reached),
               0);
      cv::dilate(reached, reached, {});
      reached &= edges;
    }
  }

  void edgeExplanationsAgreeWithTheOutputs_data() { addBackendRows(); }
  void edgeExplanationsAgreeWithTheOutputs() {
    ENGINE_OF_ROW();
    std::set<Fate> met;
    for (unsigned seed = 0; seed < 30; ++seed) {
      Dice dice(seed);
      const Source source(dice.image({dice.between(1, 60), dice.between(1, 40)}, dice.pixelType(),
                                     dice.among({1, 3})));
      const Recipe recipe =
          recipeWith("canny", {std::format("blur.sigma={}", dice.real(0, 2)),
                               std::format("gradient.aperture={}", dice.among({3, 5, 7})),
                               dice.oneIn(2) ? "gradient.norm=l1" : "gradient.norm=l2"});
      const Image edges = Trial(engine, source, recipe, {"edges"})["edges"];
      for (int i = 0; i < 12; ++i) {
        const Point pixel{dice.between(0, edges.width - 1), dice.between(0, edges.height - 1)};
        const auto explained = [&](const Recipe& used) {
          return Explanation::of(engine, used, source, {"edges"}, pixel);
        };
        const Explanation why = explained(recipe);
        VERIFY_SAME(flawOf(why, edges, source.image().type),
                    std::format("seed {}: {}", seed, why.text()));
        met.insert(why.fate.value_or(Fate{}));
        if (!why.tipping) continue;
        Recipe tipped = recipe;
        why.tipping->applyTo(tipped);
        QVERIFY2(explained(tipped).fate != why.fate, why.text().c_str());
      }
    }
    QCOMPARE(met.size(), kFateCount);
  }

  void theLevelThatIsNamedDecidesThePixel_data() { addBackendRows(); }
  void theLevelThatIsNamedDecidesThePixel() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 45; ++seed) {
      Dice dice(seed);
      const std::string type = std::array{"threshold", "tiles", "local"}.at(seed % 3);
      const bool bright = dice.oneIn(2);
      const Source source(dice.image({70, 50}, dice.pixelType(), 1));
      const Recipe recipe =
          lineOf({"crop", type}, {"crop.left=3", "crop.top=5",
                                  type + (bright ? ".foreground=bright" : ".foreground=dark")});
      const Image mask = Trial(engine, source, recipe)[type];
      for (int i = 0; i < 8; ++i) {
        const Point inside{dice.between(0, mask.width - 1), dice.between(0, mask.height - 1)};
        const Explanation why =
            Explanation::of(engine, recipe, source, {type}, {inside.x + 3, inside.y + 5});
        const double above = why.steps.back()["input"] - why.steps.back()["level"];
        QCOMPARE(why.foreground, mask.at(inside.x, inside.y) > 0);
        if (std::isfinite(above))
          QVERIFY2(why.foreground == ((above > 0) == bright), why.text().c_str());
      }
      QCOMPARE(Explanation::of(engine, recipe, source, {type}, {0, 0}).verdict,
               "It is outside the crop");
    }
  }

  void noiseIsSeededAndOfTheDeviationAskedFor() {
    Engine engine(makeCpuBackend());
    const Image flat = imageOf(cv::Mat(300, 300, CV_16U, cv::Scalar(1000)));
    const Image noisy = through(engine, flat, "noise", {"deviation=20"});
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(matOf(noisy), mean, deviation);
    QVERIFY(std::abs(mean[0] - 1000) < 0.3 && std::abs(deviation[0] - 20) < 0.3);
    VERIFY_SAME(difference(through(engine, flat, "noise", {"deviation=20"}), noisy),
                "the same seed");
    QVERIFY(cv::countNonZero(matOf(through(engine, flat, "noise", {"deviation=20", "seed=2"})) ==
                             matOf(noisy)) < 2000);
  }

  void aMistakeInALessonIsNamed() {
    const auto errorIn = [](const std::string& second) {
      return errorOf([&] {
        Lesson::fromJson(
            R"({"format": 1, "steps": [{"image": {"pattern": "disc"}, "recipe": "canny"}, {)" +
                second + "}]}",
            {});
      });
    };
    QCOMPARE(errorIn(R"("view": "wipe", "set": ["blur.sigma=2"])"), "");
    VERIFY_CONTAINS(errorIn(R"("veiw": "wipe")"), QRegularExpression("step 2: .*'view'"));
    VERIFY_CONTAINS(errorIn(R"("show": ["egdes"])"), "'edges'");
    VERIFY_CONTAINS(errorIn(R"("show": ["gray", "blur"])"), "at most 1");
    VERIFY_CONTAINS(errorIn(R"("image": {"pattern": "disc", "size": 999})"), "1 to 120");
    VERIFY_CONTAINS(errorIn(R"("explain": [-1, 2])"), "must be a pixel");
    VERIFY_CONTAINS(errorIn(R"("zoom": 4)"), "go together");
  }

 private:
  /// Works each step out again from the numbers that it shows.
  static std::string flawOf(const Explanation& why, const Image& edges, PixelType type) {
    const auto& blur = why.steps.at(1);
    const auto& thin = why.steps.at(3);
    const auto& last = why.steps.at(4);
    if ((why.fate >= Fate::Rescued) != (edges.at(why.pixel.x, why.pixel.y) > 0))
      return "the fate is not the output's";
    const Explanation::Window window = blur.window.value_or(Explanation::Window{});
    double blurred = 0;
    double size = 0;
    for (std::size_t i = 0; i < window.values.size(); ++i) {
      blurred += window.values[i] * blur.weights[i % blur.weights.size()] *
                 blur.weights[i / blur.weights.size()];
      size = std::max(size, std::abs(window.values[i]));
    }
    if (std::abs(blurred - blur["value"]) > (type == PixelType::F32 ? 1e-5 * size : 0.5001))
      return "the blur does not add up";
    const Explanation::Window near = thin.window.value_or(Explanation::Window{});
    const double first = near.at(thin.rivals[0].x, thin.rivals[0].y);
    const double second = near.at(thin.rivals[1].x, thin.rivals[1].y);
    const bool straight = thin.rivals[0].x * thin.rivals[0].y == 0;
    if ((near.at(0, 0) > first &&
         (near.at(0, 0) > second || (straight && near.at(0, 0) == second))) != (thin["value"] > 0))
      return "the rivals do not decide the ridge";
    if ((last["chain_peak"] > last["high"]) != (why.fate >= Fate::Rescued))
      return "the peak does not decide the chain";
    Point before = why.pixel;
    for (const Point place : why.path) {
      if (std::max(std::abs(place.x - before.x), std::abs(place.y - before.y)) > 1 ||
          edges.at(place.x, place.y) == 0)
        return "the path leaves the edge";
      before = place;
    }
    return why.path.empty() == (why.fate == Fate::Rescued) ? "only a rescued pixel has a path" : "";
  }
};

const bool kExplainRegistered = registerSuite<ExplainTest>("explain");

}  // namespace limen::testing

#include "explain_test.moc"

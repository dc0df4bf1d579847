#include <opencv2/imgproc.hpp>
#include "core/files/list_images.hpp"
#include "core/objects/object_table.hpp"
#include "core/recipe/editing.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

Q_DECLARE_METATYPE(cv::Mat)

namespace limen::testing {

class AnswersTest : public QObject {
  Q_OBJECT

 private slots:
  void countFindsTheCoinsHoweverTheyCome_data() {
    QTest::addColumn<cv::Mat>("pixels");
    QTest::addColumn<double>("scale");
    const cv::Mat coins = matOf(sample("coins.png")).clone();
    const auto converted = [&](int depth, double factor) {
      cv::Mat result;
      coins.convertTo(result, depth, factor);
      return result;
    };
    QTest::newRow("as they are") << coins << 1.0;
    QTest::newRow("inverted") << cv::Mat(~coins) << 1.0;
    QTest::newRow("12 bits") << converted(CV_16U, 16) << 1.0;
    QTest::newRow("float") << converted(CV_32F, 1 / 255.0) << 1.0;
    for (const int turn :
         {cv::ROTATE_90_CLOCKWISE, cv::ROTATE_180, cv::ROTATE_90_COUNTERCLOCKWISE}) {
      cv::Mat turned;
      cv::rotate(coins, turned, turn);
      QTest::addRow("turn %d", turn) << turned << 1.0;
    }
    for (const double scale : {0.5, 1.5, 2.0, 3.0, 4.0, 8.0}) {
      for (const int method : {cv::INTER_NEAREST, cv::INTER_CUBIC}) {
        cv::Mat resized;
        cv::resize(coins, resized, {}, scale, scale, method);
        QTest::addRow("%.1f times, by method %d", scale, method) << resized << scale;
      }
    }
  }
  void countFindsTheCoinsHoweverTheyCome() {
    QFETCH(const cv::Mat, pixels);
    QFETCH(const double, scale);
    const Trial trial = advised(pixels, builtinRecipe("count"));
    QCOMPARE(trial.stage("objects").figure("count"), 24);
    QCOMPARE(trial.notices(), "");
    for (const Measures& coin :
         ObjectTable::of(trial.value("objects"), engine_.backend(), {}).inPixels) {
      QCOMPARE_GE(coin.area / scale / scale, 700);
      QCOMPARE_LE(coin.area / scale / scale, 3600);
    }
  }

  void countFindsNothingInNoiseAndSaysSo() {
    for (unsigned seed = 0; seed < 24; ++seed) {
      Dice dice(seed);
      cv::Mat field = noise({dice.between(64, 600), dice.between(64, 600)}, dice.between(40, 200),
                            dice.among({1.0, 3.0, 12.0}), seed);
      if (seed % 4 == 1) cv::RNG(seed).fill(field, cv::RNG::UNIFORM, 0, 256);
      if (seed % 4 == 2) field = field.mul(shadow(field.size(), 0.6, 1));
      field.convertTo(field, dice.among({CV_8U, CV_16U, CV_32F}));
      const Trial trial = advised(field, builtinRecipe("count"));
      QVERIFY2(trial.stage("objects").figure("count") == 0, trial.context().c_str());
      VERIFY_CONTAINS(trial.notices(), "no real foreground");
    }
  }

  void countFindsAFewSpotsInALargeField() {
    cv::Mat field = noise({1000, 1000}, 400, 20, 1);
    for (int i = 0; i < 3; ++i)
      cv::circle(field, {200 + 300 * i, 300 + 100 * i}, 5, 520, cv::FILLED);
    QCOMPARE(advised(field, builtinRecipe("count")).stage("objects").figure("count"), 3);
  }

  void countFindsFaintSpotsWhateverTheBackgroundRoundsTo() {
    for (const double background : {30.0, 30.25, 30.5, 30.75}) {
      for (const double height : {25, 40, 60}) {
        cv::Mat spots = cv::Mat::zeros(600, 800, CV_32F);
        for (int i = 0; i < 150; ++i)
          spots.at<float>(30 + i / 15 * 59, 25 + i % 15 * 53) =
              static_cast<float>(2 * CV_PI * height);
        cv::GaussianBlur(spots, spots, {}, 1);
        cv::Mat(spots + noise({800, 600}, background, 3, 1)).convertTo(spots, CV_8U);
        QCOMPARE(advised(spots, builtinRecipe("count")).stage("objects").figure("count"), 150);
      }
    }
  }

  void countPassesOverHotPixels() {
    cv::Mat field = noise({400, 400}, 400, 10, 1);
    for (int i = 0; i < 5; ++i) cv::circle(field, {60 + 70 * i, 80 + 50 * i}, 9, 550, cv::FILLED);
    for (const cv::Point hot : {cv::Point(0, 0), {200, 399}, {399, 17}, {300, 40}, {60, 80}})
      field.at<float>(hot) = UINT16_MAX;
    for (const int depth : {CV_16U, CV_32F}) {
      field.convertTo(field, depth);
      const Trial trial = advised(field, builtinRecipe("count"));
      QCOMPARE(trial.stage("objects").figure("count"), 5);
      for (const Measures& disc :
           ObjectTable::of(trial.value("objects"), engine_.backend(), {}).inPixels)
        QCOMPARE_GT(disc.area, 200);
    }
  }

  void countLooksBehindClustersOfHotPixels() {
    for (const cv::Size cluster : {cv::Size(2, 1), {2, 2}, {5, 1}}) {
      for (const double contrast : {100, -100}) {
        cv::Mat discs = cv::Mat::zeros(400, 600, CV_32F);
        for (int i = 0; i < 40; ++i)
          cv::circle(discs, {40 + i % 8 * 73, 40 + i / 8 * 79}, 10, contrast, cv::FILLED);
        cv::Mat field = noise({600, 400}, 400, 10, 1) + discs;
        field(cv::Rect({5, 5}, cluster)) = UINT16_MAX;
        for (const int depth : {CV_16U, CV_32F}) {
          field.convertTo(field, depth);
          QCOMPARE(advised(field, recipeWith("count", {"objects.min_area=100"}))
                       .stage("objects")
                       .figure("count"),
                   40);
        }
      }
    }
  }

  void countPassesOverScatteredNaN() {
    cv::Mat_<float> coins;
    matOf(sample("coins.png")).convertTo(coins, CV_32F);
    Dice dice(1);
    for (int i = 0; i < 233; ++i)
      coins(dice.between(0, static_cast<int>(coins.total()) - 1)) = kNaN;
    QCOMPARE(advised(coins, builtinRecipe("count")).stage("objects").figure("count"), 24);
  }

  void documentIsMovedByNoHotPixelOrScale() {
    const auto pageOf = [&](int depth, double scale, double hot) {
      cv::Mat page;
      matOf(sample("text.png")).convertTo(page, depth, scale);
      if (hot != 0) page(cv::Rect(5, 5, 1, 1)) = hot;
      return matOf(advised(page, builtinRecipe("document"))["page"]).clone();
    };
    const cv::Mat clean = pageOf(CV_32F, 1, 0);
    for (const cv::Mat& page :
         {pageOf(CV_16U, 4, UINT16_MAX), pageOf(CV_32F, 1, 1e5), pageOf(CV_32F, 1, -1e5),
          pageOf(CV_32F, 1e25, 0), pageOf(CV_32F, 1e-25, 0)})
      QCOMPARE_LT(cv::countNonZero(page != clean), cv::countNonZero(~clean) / 50);
  }

  void countFindsDimObjectsBesideBrightOnes() {
    cv::Mat discs = cv::Mat::zeros(400, 600, CV_32F);
    for (int i = 0; i < 40; ++i)
      cv::circle(discs, {40 + i % 8 * 73, 40 + i / 8 * 79}, 10, i < 3 ? 3000 : 200, cv::FILLED);
    for (const double sign : {1, -1}) {
      for (const int depth : {CV_16U, CV_32F}) {
        cv::Mat field = noise({600, 400}, 4000, 10, 1) + sign * discs;
        field.convertTo(field, depth);
        QCOMPARE(advised(field, builtinRecipe("count")).stage("objects").figure("count"), 40);
        QCOMPARE(advised(field, recipeWith("count", {"threshold.dim=leave"}))
                     .stage("objects")
                     .figure("count"),
                 3);
      }
    }
  }

  void countPassesOverNoiseThatWasCutOffAtZero() {
    for (const double height : {700, 1500, 3000}) {
      cv::Mat field = noise({600, 400}, -200, 100, 1);
      for (int i = 0; i < 8; ++i)
        cv::circle(field, {40 + 70 * i, 60 + 40 * i}, 3, height, cv::FILLED);
      field.convertTo(field, CV_16U);
      QCOMPARE(advised(field, builtinRecipe("count")).stage("objects").figure("count"), 8);
    }
  }

  void countMeasuresOneObjectOfAnySize() {
    for (const cv::Size size : {cv::Size{450, 400}, {450, 350}, {333, 333}}) {
      for (int radius = 20; 2 * radius + 8 < size.height; radius += radius < 120 ? 25 : 5) {
        for (const double contrast : {90, -90}) {
          cv::Mat disc = cv::Mat::zeros(size, CV_32F);
          cv::circle(disc, size / 2, radius, 1, cv::FILLED);
          cv::Mat field = (noise({size.width, size.height}, 120, 3, 1) + contrast * disc);
          cv::Mat(field.mul(shadow(size, 0.9, 1))).convertTo(field, CV_8U);
          const Trial trial = advised(field, builtinRecipe("count"));
          QCOMPARE(trial.stage("objects").figure("count"), 1);
          QCOMPARE_LT(cv::countNonZero((matOf(trial["objects"]) > 0) != (disc > 0)), 3 * radius);
        }
      }
    }
  }

  void aFaintMaskIsCountedOrNamed() {
    for (const int radius : {2, 3, 5, 12}) {
      for (const auto& [ground, spot] : {std::pair{0, 1}, {1, 0}, {1, 2}, {2, 1}}) {
        cv::Mat mask(300, 300, CV_8U, cv::Scalar(ground));
        for (int i = 0; i < 25; ++i)
          cv::circle(mask, {30 + i % 5 * 60, 30 + i / 5 * 60}, radius, spot, cv::FILLED);
        const Trial trial = advised(mask, builtinRecipe("count"));
        if (trial.stage("objects").figure("count") == 25) continue;
        QVERIFY(radius < 5 || ground + spot > 1);
        QVERIFY(trial.stage("threshold").notices.at(0).text.contains("otsu-objects"));
        Recipe plain = builtinRecipe("otsu-objects");
        for (const Notice& notice : advised(mask, plain).stage("objects").notices)
          applyFix(plain, "objects", notice.fixes.at(0));
        QCOMPARE(advised(mask, plain).stage("objects").figure("count"), 25);
      }
    }
  }

  void aDarkFrameOfOneAndTwoIsNoMask() {
    cv::Mat frame = noise({300, 300}, 1.4, 0.2, 1) + cv::repeat(noise({1, 300}, 0, 0.2, 2), 1, 300);
    frame.convertTo(frame, CV_8U);
    QCOMPARE(advised(frame, builtinRecipe("count")).stage("objects").figure("count"), 0);
  }

  void aCornerBelowZeroIsStillDividedBy() {
    cv::Mat page;
    matOf(sample("text.png")).convertTo(page, CV_32F);
    page(cv::Rect(0, 0, 50, 50)) = -1e-4;
    QVERIFY(!advised(page, builtinRecipe("document")).notices().contains("below 0"));
  }

  void aBackgroundBelowZeroIsSubtracted() {
    Engine engine(makeCpuBackend());
    const Image text = sample("text.png");
    for (const char* model : {"flatten.model=window", "flatten.model=surface"}) {
      const Trial positive(engine, text, "document", {model}, {"page"});
      for (const double shift : {-130, -300}) {
        cv::Mat shifted;
        matOf(text).convertTo(shifted, CV_32F, 1, shift);
        const Trial trial(engine, imageOf(shifted), "document", {model}, {"page"});
        VERIFY_CONTAINS(trial.notices(), "below 0");
        QCOMPARE_LT(cv::countNonZero(matOf(trial["page"]) != matOf(positive["page"])),
                    text.pixels() / 50);
      }
    }
  }

  void aDishIsNamedAndOneFixCountsInsideIt() {
    for (const int radius : {285, 320}) {
      cv::Mat dish = cv::Mat::zeros(600, 600, CV_32F);
      cv::circle(dish, {300, 300}, radius, 170, cv::FILLED);
      for (int i = 0; i < 25; ++i)
        cv::circle(dish, {160 + i % 5 * 70, 160 + i / 5 * 70}, 7, 60, cv::FILLED);
      cv::Mat(dish + noise({600, 600}, 15, 2, 1)).convertTo(dish, CV_8U);
      Recipe recipe = builtinRecipe("count");
      const Notice notice = advised(dish, recipe).stage("objects").notices.at(0);
      QVERIFY(std::ranges::any_of(notice.fixes, [&](const Fix& fix) {
        return fix.at == "flatten" && applyFix(recipe, "objects", fix);
      }));
      QCOMPARE(advised(dish, recipe).stage("objects").figure("count"), 25);
    }
  }

  void countFindsNothingInBandedOrSmoothedNoise() {
    for (unsigned seed = 0; seed < 12; ++seed) {
      const double deviation = Dice(seed).among({3.0, 6.0, 15.0});
      cv::Mat field = noise({500, 400}, 0, deviation, seed + 1);
      if (seed % 3 == 1) field += cv::repeat(noise({1, 400}, 0, deviation / 4, seed), 1, 500);
      if (seed % 3 == 2) cv::GaussianBlur(4 * field, field, {}, 2);
      field.convertTo(field, CV_8U, 1, 100.5);
      const Trial trial = advised(field, builtinRecipe("count"));
      QVERIFY2(trial.stage("objects").figure("count") == 0, qPrintable(QString::number(seed)));
    }
  }

  void countMatchesTheLabelledNuclei() {
    if (thirdPartyData().empty()) QSKIP("LIMEN_TEST_DATA is not set");
    double sum = 0;
    for (const std::filesystem::path name :
         {"nuclei_sparse.png", "nuclei_medium.png", "nuclei_stained.png", "nuclei_dense16.tif"}) {
      const double own = scored("count", name, name.stem().string() + "_labels.png")
                             .stage("score")
                             .figure("object_f1");
      qInfo("%s: object F1 %.3f", name.c_str(), own);
      sum += own;
    }
    QCOMPARE_GE(sum / 4, 0.82);
  }

  void documentMatchesTheManuscriptsInk() {
    if (thirdPartyData().empty()) QSKIP("LIMEN_TEST_DATA is not set");
    const double dice =
        scored("document", "manuscript.png", "manuscript_ink.png").stage("score").figure("dice");
    qInfo("F-measure %.1f", 100 * dice);
    QCOMPARE_GE(dice, 0.92);
  }

  void documentReadsUnderAShadow() {
    for (const int scale : {1, 4}) {
      const cv::Mat ink = linesOfText(8, scale);
      cv::Mat paper = noise({ink.cols, ink.rows}, 230, 0, 0).setTo(50, ink);
      paper = paper.mul(shadow(ink.size(), 0.25)) + noise({ink.cols, ink.rows}, 0, 2, 1);
      paper.convertTo(paper, CV_8U);
      const Trial trial = advised(paper, builtinRecipe("document"));
      QCOMPARE_LT(cv::countNonZero(matOf(trial["page"]) == ink), cv::countNonZero(ink) / 100);
    }
  }

  void documentKeepsFadedInk() {
    const cv::Mat ink = linesOfText(8);
    const auto pageWith = [&](double shade) {
      cv::Mat page = noise({ink.cols, ink.rows}, 220, 0, 0).setTo(shade, ink) +
                     noise({ink.cols, ink.rows}, 0, 1, 1);
      page.convertTo(page, CV_8U);
      return page;
    };
    Recipe recipe = builtinRecipe("document");
    VERIFY_SAME(difference(advised(pageWith(200), recipe)["page"], imageOf(~ink)), "faded");

    // As faint as what shows through from the other side, it takes the notice's fix.
    const Trial blank = advised(pageWith(210), recipe);
    QCOMPARE(cv::countNonZero(~matOf(blank["page"])), 0);
    QVERIFY(applyFix(recipe, "threshold", blank.stage("threshold").notices.at(0).fixes.at(0)));
    VERIFY_SAME(difference(advised(pageWith(210), recipe)["page"], imageOf(~ink)), "fainter");
  }

  void documentFindsALittleInkAmongBroadStains() {
    cv::Mat ink = cv::Mat::zeros(1200, 1000, CV_8U);
    linesOfText(2).copyTo(ink({0, 0, 600, 400}));
    cv::Mat stains = cv::Mat::ones(ink.size(), CV_32F);
    for (int i = 0; i < 42; ++i)
      cv::circle(stains, {90 + i % 6 * 165, 90 + i / 6 * 170}, 45, 0.65, cv::FILLED);
    cv::GaussianBlur(stains, stains, {}, 8);
    cv::Mat page = noise({ink.cols, ink.rows}, 220, 2, 1).setTo(50, ink).mul(stains);
    page.convertTo(page, CV_8U);
    const Trial trial = advised(page, builtinRecipe("document"));
    QCOMPARE_LT(cv::countNonZero(matOf(trial["page"]) == ink), cv::countNonZero(ink) / 100);
  }

  void documentLeavesDarkCornersWhite() {
    cv::Mat page = matOf(sample("text.png")).clone();
    page.forEach<std::uint8_t>([&](std::uint8_t& value, const int* at) {
      value = cv::saturate_cast<std::uint8_t>(
          value * (1 - 1.4 * (std::pow(1.0 * at[0] / page.rows - 0.5, 2) +
                              std::pow(1.0 * at[1] / page.cols - 0.5, 2))));
    });
    const Image clean = advised(page, builtinRecipe("document"))["page"];
    QCOMPARE(clean.at(clean.width - 1, clean.height - 1), 255);
    QCOMPARE(clean.at(clean.width - 1, 0), 255);
  }

  void documentKeepsALoneWordOfEitherShade() {
    cv::Mat ink = cv::Mat::zeros(900, 700, CV_8U);
    cv::putText(ink, "i", {300, 500}, cv::FONT_HERSHEY_SIMPLEX, 1, 255, 3);
    ink = ink > 127;  // OpenCV 5 smooths its letters.
    for (const double paper : {220, 30}) {
      cv::Mat page = noise({700, 900}, paper, 2, 1).setTo(250 - paper, ink);
      page.convertTo(page, CV_8U);
      VERIFY_SAME(difference(advised(page, builtinRecipe("document"))["page"], imageOf(~ink)),
                  "one letter");
    }
  }

  void blankPaperStaysWhite() {
    for (unsigned seed = 0; seed < 60; ++seed) {
      Dice dice(seed);
      const double least = dice.among({1.0, 0.6, 0.25, 0.1});
      cv::Mat paper =
          noise({600, 400}, 220, 0, 0).mul(shadow({600, 400}, least, dice.among({0.15, 1.0}))) +
          noise({600, 400}, 0, dice.among({0.0, 1.0, 4.0}), seed);
      paper.convertTo(paper, dice.among({CV_8U, CV_32F}));
      QVERIFY2(cv::countNonZero(~matOf(advised(paper, builtinRecipe("document"))["page"])) == 0,
               qPrintable(QString::number(seed)));
    }
  }

  void eachNoticesFixCuresIt() {
    cv::Mat blank;
    noise({300, 300}, 100, 8, 1).convertTo(blank, CV_8U);
    cv::Mat uneven = noise({400, 300}, 150, 2, 1);
    for (int i = 0; i < 8; ++i)
      cv::circle(uneven, {30 + 48 * i, 100 + 100 * (i % 2)}, 12, 240, cv::FILLED);
    cv::Mat(uneven.mul(shadow(uneven.size(), 0.4, 1))).convertTo(uneven, CV_8U);
    const cv::Mat coins = matOf(sample("coins.png")).clone();
    for (const auto& [pixels, stage, words, count] :
         {std::tuple(blank, "threshold", "no real foreground", 0),
          {uneven, "threshold", "light is uneven", 8},
          {coins, "objects", "probably background", 24}}) {
      Recipe recipe = recipeWith("otsu-objects", {"objects.min_area=50"});
      const std::vector<Notice> notices = advised(pixels, recipe).stage(stage).notices;
      VERIFY_CONTAINS(notices.at(0).text.c_str(), words);
      QVERIFY(applyFix(recipe, stage, notices[0].fixes.at(0)));
      const Trial cured = advised(pixels, recipe);
      QCOMPARE(cured.stage("objects").figure("count"), count);
      QVERIFY(count == 0 || cured.notices().isEmpty());
    }
  }

  void ordinaryImagesRaiseNoAlarm() {
    std::vector<std::filesystem::path> paths = imagesIn("resources/samples");
    for (const char* folder : {"samples", "photos", "truth"}) {
      if (!thirdPartyData().empty())
        std::ranges::copy(imagesIn(thirdPartyData() / folder), std::back_inserter(paths));
    }
    for (const auto& path : paths) {
      const QString notices =
          Trial(engine_, readImage(path), "otsu", {}, {"threshold"}, {.advise = true}).notices();
      QVERIFY2(notices.isEmpty(), qPrintable(path.c_str() + (": " + notices)));
    }
  }

 private:
  Trial advised(const cv::Mat& pixels, const Recipe& recipe) {
    return {engine_, Source(imageOf(pixels)), recipe, recipe.results, {.advise = true}};
  }

  Trial scored(const char* builtin, const std::filesystem::path& image, const std::string& truth) {
    Recipe recipe = builtinRecipe(builtin);
    addStage(recipe, stageTypeNamed("score"), {recipe.results.front()});
    return {engine_,
            Source(readImage(thirdPartyData() / "truth" / image),
                   readImage(thirdPartyData() / "truth" / truth)),
            recipe};
  }

  static cv::Mat linesOfText(int count, int scale = 1) {
    cv::Mat ink = cv::Mat::zeros(400 * scale, 600 * scale, CV_8U);
    for (int line = 1; line <= count; ++line)
      cv::putText(ink, "The quick brown fox jumps over it", {20 * scale, 40 * line * scale},
                  cv::FONT_HERSHEY_SIMPLEX, scale, 255, 2 * scale);
    return ink > 127;  // OpenCV 5 smooths its letters.
  }

  static cv::Mat noise(Size size, double mean, double deviation, unsigned seed) {
    cv::Mat field(size.height, size.width, CV_32F);
    cv::RNG(seed).fill(field, cv::RNG::NORMAL, mean, deviation);
    return field;
  }

  /// Light that falls from 1 on the left to `least` on the right, over a share `softness` of the
  /// width.
  static cv::Mat shadow(cv::Size size, double least, double softness = 0.15) {
    cv::Mat light(size, CV_32F);
    light.forEach<float>([&](float& value, const int* at) {
      value = static_cast<float>(std::lerp(
          1, least, (1 + std::tanh(2 * (1.0 * at[1] / size.width - 0.5) / softness)) / 2));
    });
    return light;
  }

  Engine engine_{makeCpuBackend()};
};

const bool kAnswersRegistered = registerSuite<AnswersTest>("answers");

}  // namespace limen::testing

#include "answers_test.moc"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include <format>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class ThresholdsTest : public QObject {
  Q_OBJECT

 private slots:
  void otsuEqualsReference_data() { addBackendRows(); }
  void otsuEqualsReference() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 120; ++seed) {
      Dice dice(seed);
      const Size size = seed == 0 ? Size{70001, 4} : dice.size();
      const PixelType type = dice.pixelType();
      const Image source = dice.image(size, type, dice.among({1, 3}));
      const std::string weights = dice.among({"bt601", "bt709", "mean", "green"});
      const bool bright = dice.oneIn(2);
      const reference::Grid gray = reference::gray(channelsOf(source), weights, depthOf(type));
      const std::optional<double> level = reference::otsu(gray.values, depthOf(type));
      const reference::Grid expected = reference::mask(gray, level, bright);

      std::vector<std::string> settings{
          "gray.weights=" + weights,
          bright ? "threshold.foreground=bright" : "threshold.foreground=dark"};
      const Trial trial(engine, source, "otsu", settings, {"threshold"}, {.fuse = dice.oneIn(2)});
      VERIFY_SAME(difference(trial["threshold"], expected), trial.context());
      const double reported = trial.stage("threshold").figure("level");
      QCOMPARE(std::isnan(reported), !level);
      QCOMPARE(trial.stage("threshold").notices.empty(), level.has_value());
      if (!level) continue;
      if (type != PixelType::F32) QCOMPARE(reported, *level);
      settings.push_back(std::format("threshold.level={}", reported));
      VERIFY_SAME(
          difference(Trial(engine, source, "otsu", settings, {"threshold"})["threshold"], expected),
          "typed " + trial.context());
    }
  }

  void typedLevelsMayLieAnywhere_data() { addBackendRows(); }
  void typedLevelsMayLieAnywhere() {
    ENGINE_OF_ROW();
    for (const PixelType type : {PixelType::U8, PixelType::U16, PixelType::F32}) {
      const Image source = Dice(3).image({70, 9}, type, 1);
      for (const double level :
           {-1e300, -0.5, 0.0, 0.1, 99.9999999999, 254.5, 255.0, 65535.0, 1e300}) {
        for (const bool bright : {true, false}) {
          const Trial trial(engine, source, "otsu",
                            {std::format("threshold.level={}", level),
                             bright ? "threshold.foreground=bright" : "threshold.foreground=dark"},
                            {"threshold"});
          VERIFY_SAME(
              difference(trial["threshold"], reference::mask(gridOf(source), level, bright)),
              trial.context());
        }
      }
    }
  }

  void samplesGetOpenCvsLevel() {
    Engine engine(makeCpuBackend());
    for (const char* name : {"camera.png", "cell.png", "coins.png", "gravel.png", "text.png"}) {
      const Image source = sample(name);
      cv::Mat expected;
      const double level = cv::threshold(matOf(source), expected, 0, 255, cv::THRESH_OTSU);
      const Trial trial(engine, source, "otsu", {}, {"threshold"});
      QCOMPARE(trial.stage("threshold").figure("level"), level);
      VERIFY_SAME(difference(trial["threshold"], imageOf(expected)), name);
    }
  }

  void oneBrightPixelStandsAlone_data() { addBackendRows(); }
  void oneBrightPixelStandsAlone() {
    ENGINE_OF_ROW();
    cv::Mat flat(3000, 3000, CV_8U, 100);
    flat.at<std::uint8_t>(1234, 2345) = 200;
    QCOMPARE(cv::countNonZero(
                 matOf(Trial(engine, imageOf(flat), "otsu", {}, {"threshold"})["threshold"])),
             1);
  }

  void exactTiesGoToTheFirstLevel_data() { addBackendRows(); }
  void exactTiesGoToTheFirstLevel() {
    ENGINE_OF_ROW();
    const auto levelOf = [&](const cv::Mat& row) {
      return Trial(engine, imageOf(cv::repeat(row, 331, 77)), "otsu", {}, {"threshold"})
          .stage("threshold")
          .figure("level");
    };
    QCOMPARE(levelOf(cv::Mat_<std::uint8_t>({1, 3}, {7, 100, 193})), 7);
    QCOMPARE(levelOf(cv::Mat_<std::uint16_t>({1, 3}, {7, 30000, 59993})), 7);
  }

  /// One pixel in 2^52 is far below what a double can tell.
  void nearTiesAreDecidedExactly() {
    constexpr std::uint64_t kMany = std::uint64_t{1} << 52;
    const auto levelOf = [](std::array<std::uint64_t, 3> counts) {
      return otsuSplit(DenseBins<std::uint64_t>{counts.data(), 0, 3}).level;
    };
    QCOMPARE(levelOf({kMany + 1, kMany, kMany}), 0U);
    QCOMPARE(levelOf({kMany, kMany, kMany}), 0U);
    QCOMPARE(levelOf({kMany, kMany, kMany + 1}), 1U);
  }

  void histogramsCountAnyPart_data() { addBackendRows(); }
  void histogramsCountAnyPart() {
    const auto backend = backendOfRow();
    if (!backend) return;
    for (const PixelType type : {PixelType::U8, PixelType::U16, PixelType::F32}) {
      const Image source = Dice(5).image({701, 203}, type, 1);
      const Image resident = backend->upload(source);
      for (const Rect part : {Rect{0, 0, 701, 203}, Rect{13, 7, 1, 1}, Rect{5, 100, 696, 103}}) {
        const Histogram histogram = backend->histogram(resident.part(part));
        std::vector<std::uint64_t> expected(histogram.counts.size());
        const ImageView view = source.part(part);
        for (int i = 0; i < part.width * part.height; ++i) {
          const double value = view.at(i % part.width, i / part.width);
          if (std::isfinite(value))
            ++expected.at(type == PixelType::F32 ? histogram.binning.binOf(value)
                                                 : static_cast<int>(value));
        }
        QVERIFY(histogram.counts == expected);
      }
    }
  }

  void tileLevelsEqualReference_data() { addBackendRows(); }
  void tileLevelsEqualReference() {
    ENGINE_OF_ROW();
    Engine plain(makeCpuBackend(1));
    for (unsigned seed = 0; seed < 90; ++seed) {
      Dice dice(seed);
      const Size size = seed == 0 ? Size{70001, 4} : dice.size();
      const Image source = dice.image(size, dice.pixelType(), 1);
      const int tile = dice.among({32, 33, 64, 7, 100, 4096, size.pixels() < 2000 ? 2 : 16});
      const std::vector<std::string> settings{
          std::format("tiles.size={}", tile),
          std::format("tiles.contrast={}", dice.among({0, 8, 40}))};
      const Trial trial(engine, source, "tile-otsu", settings, {"tiles"});
      QCOMPARE(trial["tiles.levels"].size(),
               (Size{ceilDiv(size.width, tile), ceilDiv(size.height, tile)}));
      VERIFY_SAME(levelsDifference(trial["tiles.levels"], source, tile), trial.context());
      const Trial expected(plain, source, "tile-otsu", settings, {"tiles"});
      VERIFY_SAME(difference(trial["tiles.levels"], expected["tiles.levels"]), trial.context());
      VERIFY_SAME(difference(trial["tiles"], expected["tiles"]), trial.context());
    }
  }

  void tilesFollowLightAndKeepPaperBlank_data() { addBackendRows(); }
  void tilesFollowLightAndKeepPaperBlank() {
    ENGINE_OF_ROW();
    cv::Mat paper(500, 700, CV_8U, 255);
    cv::putText(paper, "Limen keeps blank paper blank", {20, 60}, cv::FONT_HERSHEY_SIMPLEX, 1.3, 0,
                3);
    paper = paper > 127;                               // OpenCV 5 smooths its letters.
    cv::circle(paper, {350, 300}, 70, 0, cv::FILLED);  // Wider than a tile.
    for (const int depth : {CV_8U, CV_16U, CV_32F}) {
      const Trial trial(engine, imageOf(photographed(paper, depth)), "tile-otsu", {}, {"tiles"});
      VERIFY_SAME(difference(trial["tiles"], imageOf(paper)), trial.context());
      const Trial blank(engine, imageOf(photographed(paper | 255, depth)), "tile-otsu", {},
                        {"tiles"});
      QCOMPARE(cv::countNonZero(matOf(blank["tiles"])), 0);
      QCOMPARE(blank.stage("tiles").notices.size(), 1U);
    }
  }

  void blankTilesBorrowAlikeEverywhere_data() { addBackendRows(); }
  void blankTilesBorrowAlikeEverywhere() {
    ENGINE_OF_ROW();
    Engine plain(makeCpuBackend(1));
    for (unsigned seed = 0; seed < 12; ++seed) {
      Dice dice(seed);
      // Patches of a tile each: a few with contrast, some missing, and the rest blank.
      cv::Mat patches(4 * dice.between(1, 90), 4 * dice.between(1, 90), CV_32F);
      for (int y = 0; y < patches.rows; y += 4) {
        for (int x = 0; x < patches.cols; x += 4) {
          patches({x, y, 4, 4}) = dice.oneIn(9) ? kNaN : static_cast<float>(dice.between(0, 30));
          if (dice.oneIn(200)) patches({x, y, 4, 2}) += dice.between(12, 60);
        }
      }
      const std::vector<std::string> settings{"tiles.size=4", "tiles.contrast=15"};
      const Trial trial(engine, imageOf(patches), "tile-otsu", settings, {"tiles"});
      const Trial expected(plain, imageOf(patches), "tile-otsu", settings, {"tiles"});
      VERIFY_SAME(difference(trial["tiles"], expected["tiles"]), trial.context());
    }
  }

  void anEdgeBetweenTilesIsFound() {
    Engine engine(makeCpuBackend());
    cv::Mat halves(96, 128, CV_8U, 50);
    halves.colRange(64, 128) = 200;
    VERIFY_SAME(difference(Trial(engine, imageOf(halves), "tile-otsu", {}, {"tiles"})["tiles"],
                           imageOf(halves > 100)),
                "two halves");
  }

 private:
  /// Dark ink under light that falls to a third from left to right, with noise.
  static cv::Mat photographed(const cv::Mat& paper, int depth) {
    cv::Mat photo(paper.size(), CV_32F);
    cv::RNG(1).fill(photo, cv::RNG::NORMAL, 0, 2);
    photo.forEach<float>([&](float& value, const int* at) {
      const float light = 230 - 150.0F * static_cast<float>(at[1]) / static_cast<float>(paper.cols);
      value += paper.at<std::uint8_t>(at[0], at[1]) != 0 ? light : light / 5;
    });
    photo.convertTo(photo, depth, depth == CV_32F ? 0.004 : 1 + 15.0 * depth / CV_16U);
    return photo;
  }

  /// A level is right if it parts a tile's pixels where the reference does.
  static std::string levelsDifference(const Image& levels, const Image& source, int tile) {
    const reference::Grid gray = gridOf(source);
    for (int i = 0; i < levels.size().pixels(); ++i) {
      std::vector<double> values =
          reference::tileValues(gray, tile, i % levels.width, i / levels.width);
      std::erase_if(values, [](double value) { return !std::isfinite(value); });
      if (values.empty()) continue;
      const double expected =
          reference::otsu(values, depthOf(source.type)).value_or(values.front());
      const double level = levels.at(i % levels.width, i / levels.width);
      const bool partsAlike = std::ranges::all_of(
          values, [&](double value) { return (value > level) == (value > expected); });
      if (source.type == PixelType::F32 ? !partsAlike : level != expected)
        return std::format("tile {} has {}, not {}", i, level, expected);
    }
    return {};
  }
};

const bool kThresholdsRegistered = registerSuite<ThresholdsTest>("thresholds");

}  // namespace limen::testing

#include "thresholds_test.moc"

#include <format>
#include <opencv2/imgproc.hpp>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class FiltersTest : public QObject {
  Q_OBJECT

 private slots:
  void cropAndInvertMovePixelsExactly_data() { addBackendRows(); }
  void cropAndInvertMovePixelsExactly() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 30; ++seed) {
      Dice dice(seed);
      const Image image = finiteImage(dice, dice.pixelType());
      const cv::Rect part(dice.between(0, image.width - 1), dice.between(0, image.height - 1),
                          dice.between(1, 200), dice.between(1, 200));
      const Image cropped = through(engine, image, "crop",
                                    {setting("left", part.x), setting("top", part.y),
                                     setting("width", part.width), setting("height", part.height)});
      VERIFY_SAME(
          difference(cropped,
                     imageOf(matOf(image)(part & cv::Rect(0, 0, image.width, image.height)))),
          setting("seed", seed));
      const cv::Mat inverted =
          image.type == PixelType::F32 ? cv::Mat(-matOf(image)) : cv::Mat(~matOf(image));
      VERIFY_SAME(difference(through(engine, image, "invert"), gridOf(imageOf(inverted))),
                  setting("seed", seed));
    }
  }

  void onlySpikesMoveToTheirNeighbours_data() { addBackendRows(); }
  void onlySpikesMoveToTheirNeighbours() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 60; ++seed) {
      Dice dice(seed);
      const Image image = finiteImage(dice, dice.pixelType());
      const int sharpness = dice.among({0, 1, 8});
      const reference::Grid in = gridOf(image);
      reference::Grid expected = in;
      for (int at = 0; at < in.width * in.height; ++at) {
        std::vector<float> around;
        for (const int i : {0, 1, 2, 3, 5, 6, 7, 8})
          around.push_back(static_cast<float>(in(reflect(at % in.width + i % 3 - 1, in.width),
                                                 reflect(at / in.width + i / 3 - 1, in.height))));
        const auto [low, high] = std::ranges::minmax(around);
        const auto value = static_cast<float>(in.values[at]);
        if (std::max(value - high, low - value) > static_cast<float>(sharpness) * (high - low))
          expected.values[at] = std::clamp(value, low, high);
      }
      VERIFY_SAME(
          difference(through(engine, image, "spikes", {setting("sharpness", sharpness)}), expected),
          setting("seed", seed));
    }
  }

  void medianIsTheMiddleOfTheWindow_data() { addBackendRows(); }
  void medianIsTheMiddleOfTheWindow() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 36; ++seed) {
      Dice dice(seed);
      const Image image = finiteImage(dice, dice.pixelType());
      const int size = image.pixels() > 5000 ? dice.among({3, 5}) : dice.among({1, 3, 5, 7, 15});
      const reference::Grid expected =
          overWindows(image, size, [](double /*own*/, std::vector<double>& window) {
            std::nth_element(window.begin(), window.begin() + std::ssize(window) / 2, window.end());
            return window[window.size() / 2];
          });
      VERIFY_SAME(difference(through(engine, image, "median", {setting("size", size)}), expected),
                  setting("seed", seed));
    }
  }

  void morphologyEqualsOpenCv_data() { addBackendRows(); }
  void morphologyEqualsOpenCv() {
    ENGINE_OF_ROW();
    constexpr std::array kNames{"erode", "dilate", "open", "close"};
    for (unsigned seed = 0; seed < 100; ++seed) {
      Dice dice(seed);
      const Image image = finiteImage(dice, dice.pixelType());
      const int size = dice.among({1, 3, 5, 7, 9, 15, 17, 31, 63, 65, 101, 301, 1001});
      const int operation = dice.between(cv::MORPH_ERODE, cv::MORPH_CLOSE);
      cv::Mat expected;
      cv::morphologyEx(matOf(image).clone(), expected, operation, cv::Mat::ones(size, size, CV_8U));
      const Image actual =
          through(engine, image, "morphology",
                  {setting("operation", kNames.at(operation)), setting("size", size)});
      VERIFY_SAME(difference(actual, imageOf(expected)), setting("seed", seed));
    }
  }

  void extremesPassOverNaNAndTheMedianRanksItLast_data() { addBackendRows(); }
  void extremesPassOverNaNAndTheMedianRanksItLast() {
    ENGINE_OF_ROW();
    cv::Mat_<float> pixels(30, 70);
    cv::RNG(1).fill(pixels, cv::RNG::UNIFORM, -9, 9);
    pixels.setTo(HUGE_VAL, pixels > 8.9);
    pixels.setTo(-kNaN, cv::abs(pixels) < 4);
    pixels.colRange(0, 20) = kNaN;
    const Image image = imageOf(pixels);
    for (const int size : {3, 5, 7, 15}) {
      const auto ranked = [&](auto place) {
        return overWindows(image, size, [&](double /*own*/, std::vector<double>& window) {
          const auto numbers =
              std::ranges::partition(window, [](double v) { return !std::isnan(v); }).begin();
          std::sort(window.begin(), numbers);
          return window[place(numbers - window.begin())];
        });
      };
      const auto apply = [&](const char* operation) {
        return through(engine, image, "morphology", {operation, setting("size", size)});
      };
      VERIFY_SAME(difference(apply("operation=erode"), ranked([](auto /*count*/) { return 0; })),
                  setting("size", size));
      VERIFY_SAME(difference(apply("operation=dilate"),
                             ranked([](auto count) { return std::max(count - 1, 0Z); })),
                  setting("size", size));
      VERIFY_SAME(difference(through(engine, image, "median", {setting("size", size)}),
                             ranked([&](auto /*count*/) { return size * size / 2; })),
                  setting("size", size));
    }
  }

  void aSpeckDilatesToExactlyItsWindow_data() { addBackendRows(); }
  void aSpeckDilatesToExactlyItsWindow() {
    const auto backend = backendOfRow();
    if (!backend) return;
    for (unsigned seed = 0; seed < 200; ++seed) {
      Dice dice(seed);
      const cv::Size size = seed % 2 == 0 ? cv::Size(dice.between(1, 9000), dice.between(1, 20))
                                          : cv::Size(dice.between(1, 70), dice.between(1, 5000));
      const int radius = dice.between(1, dice.among({12, 70, kMaxWindowRadius}));
      cv::Mat specks = cv::Mat::zeros(size, dice.among({CV_8U, CV_16U, CV_32F}));
      cv::Mat squares = specks.clone();
      for (int value = 10; value < 250; value += 10) {
        const cv::Point at(dice.between(0, size.width - 1), dice.between(0, size.height - 1));
        const cv::Point reach(radius, radius);
        specks(cv::Rect(at, cv::Size(1, 1))) = value;
        cv::rectangle(squares, at - reach, at + reach, value, cv::FILLED);
      }
      const Image dilated =
          backend->filters().extreme(backend->upload(imageOf(specks)), radius, Extreme::Greatest);
      VERIFY_SAME(difference(backend->download(dilated), imageOf(squares)), setting("seed", seed));
    }
  }

  void windowsCrossStripsAndBlocksWithoutSeams_data() { addBackendRows(); }
  void windowsCrossStripsAndBlocksWithoutSeams() {
    const auto backend = backendOfRow();
    if (!backend) return;
    const auto plain = makeCpuBackend(1);
    for (unsigned seed = 0; seed < 24; ++seed) {
      Dice dice(seed);
      const Size size = seed % 2 == 0 ? Size{dice.between(2000, 8300), dice.between(1, 30)}
                                      : Size{dice.between(1, 130), dice.between(230, 1200)};
      const Image image = dice.image(size, dice.among({PixelType::U8, PixelType::U16}), 1);
      const Image resident = backend->upload(image);
      const int radius = dice.between(1, dice.among({10, 100, kMaxWindowRadius}));
      cv::Mat least;
      cv::erode(matOf(image).clone(), least, cv::Mat::ones(2 * radius + 1, 2 * radius + 1, CV_8U));
      const auto compare = [&](const Image& actual, const Image& expected) {
        VERIFY_SAME(difference(backend->download(actual), expected), setting("seed", seed));
      };
      compare(backend->filters().extreme(resident, radius, Extreme::Least), imageOf(least));
      compare(backend->filters().mean(resident, radius), plain->filters().mean(image, radius));
      const Image real = plain->filters().toFloat(image, false);
      compare(backend->filters().extreme(backend->upload(real), radius, Extreme::Least),
              plain->filters().toFloat(imageOf(least), false));
      const LocalRule niblack{.deviations = -0.2F};
      compare(backend->filters().localMask(resident, radius, niblack),
              plain->filters().localMask(image, radius, niblack));
    }
  }

  void claheEqualsOpenCv_data() { addBackendRows(); }
  void claheEqualsOpenCv() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 40; ++seed) {
      Dice dice(seed);
      const Image image = seed == 0 ? sample("camera.png") : finiteImage(dice, PixelType::U8);
      const int tiles = dice.among({1, 2, 8, 13});
      const double limit = dice.among({1.0, 2.0, 3.5, 40.0});
      cv::Mat expected;
      cv::createCLAHE(limit, {tiles, tiles})->apply(matOf(image).clone(), expected);
      VERIFY_SAME(difference(through(engine, image, "clahe",
                                     {setting("limit", limit), setting("tiles", tiles)}),
                             imageOf(expected)),
                  setting("seed", seed));
    }
  }

  void localMeanEqualsOpenCv_data() { addBackendRows(); }
  void localMeanEqualsOpenCv() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 40; ++seed) {
      Dice dice(seed);
      const Image image = finiteImage(dice, PixelType::U8);
      // OpenCV's mean of up to 256 pixels is approximate.
      const int size = dice.among({17, 31, 51, 201});
      const int offset = dice.between(-3, 8);
      cv::Mat expected;
      cv::adaptiveThreshold(matOf(image).clone(), expected, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                            cv::THRESH_BINARY_INV, size, offset);
      VERIFY_SAME(
          difference(through(engine, image, "local",
                             {"method=mean", setting("size", size), setting("offset", offset)}),
                     imageOf(expected)),
          setting("seed", seed));
    }
  }

  void brightSauvolaMarksFloatsOfAnyScaleAsBytes_data() { addBackendRows(); }
  void brightSauvolaMarksFloatsOfAnyScaleAsBytes() {
    ENGINE_OF_ROW();
    const Image text = sample("text.png");
    for (const Image& bytes :
         {text, imageOf(255 - matOf(text)), imageOf(cv::Mat(60, 60, CV_8U, 204))}) {
      const Image expected = through(engine, bytes, "local", {"foreground=bright"});
      for (const double scale : {1.0, 1.0 / 255, 1.0 / 240, 0.3}) {
        cv::Mat floats;
        matOf(bytes).convertTo(floats, CV_32F, scale);
        const Image mask = through(engine, imageOf(floats), "local", {"foreground=bright"});
        QCOMPARE_LT(cv::countNonZero(matOf(mask) != matOf(expected)), bytes.pixels() / 200);
      }
    }
  }

  void aFewNegativesDoNotMoveSauvolasBlack_data() { addBackendRows(); }
  void aFewNegativesDoNotMoveSauvolasBlack() {
    ENGINE_OF_ROW();
    cv::Mat_<float> page;
    matOf(sample("text.png")).convertTo(page, CV_32F);
    const auto maskWith = [&](float fault) {
      page(5, 5) = fault;
      return through(engine, imageOf(page), "local");
    };
    VERIFY_SAME(difference(maskWith(-9999), maskWith(0)), "text");

    // Unless they are all that there is on a background of 0.
    page = 0;
    page(cv::Rect(20, 20, 5, 5)) = -100;
    VERIFY_SAME(difference(maskWith(0), imageOf(page < 0)), "speck");
  }

  void anOffsetClearsAConstantFloatImage_data() { addBackendRows(); }
  void anOffsetClearsAConstantFloatImage() {
    ENGINE_OF_ROW();
    for (const double value : {0.0, 0.5, -3.0}) {
      const Image flat = imageOf(cv::Mat(20, 20, CV_32F, value));
      QCOMPARE(
          cv::countNonZero(matOf(through(engine, flat, "local", {"method=mean", "offset=0.1"}))),
          0);
    }
  }

  void sauvolaAndNiblackFollowTheirFormulas_data() { addBackendRows(); }
  void sauvolaAndNiblackFollowTheirFormulas() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 24; ++seed) {
      Dice dice(seed);
      const Image image = dice.image({dice.between(1, 150), dice.between(1, 40)},
                                     dice.among({PixelType::U8, PixelType::U16}), 1);
      const int size = dice.among({3, 7, 15});
      const bool sauvola = dice.oneIn(2);
      const auto greatest = static_cast<unsigned>(cv::norm(matOf(image), cv::NORM_INF));
      const double half = image.type == PixelType::U8 ? 128 : std::bit_ceil(greatest + 1) / 2.0;
      const reference::Grid margins =
          overWindows(image, size, [&](double own, const std::vector<double>& window) {
            cv::Scalar mean;
            cv::Scalar deviation;
            cv::meanStdDev(window, mean, deviation);
            return (sauvola ? mean[0] * (0.8 + 0.2 * deviation[0] / half)
                            : mean[0] - 0.2 * deviation[0]) -
                   own;
          });
      const reference::Grid mask =
          gridOf(through(engine, image, "local",
                         {sauvola ? "method=sauvola" : "method=niblack", setting("size", size)}));
      // The stage compares in single precision.
      const auto agrees = [&](double margin, double marked) {
        return std::abs(margin) < 1e-6 * half || (margin > 0) == (marked == 255);
      };
      QVERIFY2(std::ranges::equal(margins.values, mask.values, agrees),
               setting("seed", seed).c_str());
    }
  }

  void sauvolasWhiteHoldsEveryPixelAndNoOthers_data() { addBackendRows(); }
  void sauvolasWhiteHoldsEveryPixelAndNoOthers() {
    const auto backend = backendOfRow();
    if (!backend) return;
    Filters& filters = backend->filters();
    for (unsigned seed = 0; seed < 48; ++seed) {
      Dice dice(seed);
      const Size size{dice.between(1, seed % 2 == 0 ? 2100 : 60),
                      dice.between(1, seed % 2 == 0 ? 20 : 700)};
      // What lies beside a crop may end up in the padding of its rows.
      cv::Mat_<std::uint16_t> whole(size.height, size.width + 64, UINT16_MAX);
      cv::RNG(seed).fill(whole.colRange(0, size.width), cv::RNG::UNIFORM, 0, 256);
      const int top = (1 << dice.between(9, 15)) - 1;
      const auto somewhere = [&](int count) {
        return dice.among({0, count - 1, dice.between(0, count - 1)});
      };
      const int y = somewhere(size.height);
      whole(y, somewhere(size.width)) = top;
      const Image image =
          filters.crop(backend->upload(imageOf(whole)), {0, 0, size.width, size.height});
      const int radius = dice.between(1, dice.among({10, kMaxWindowRadius}));
      const auto mask = [&](float given, bool fits) {
        return backend->download(filters.localMask(
            image, radius,
            {.meanShare = 0.2F, .deviationsAtWhite = 4, .top = given, .fitsTop = fits}));
      };
      VERIFY_SAME(difference(mask(1, true), mask(static_cast<float>(top), false)),
                  setting("seed", seed));
    }
  }

  void wideWindowsDoNotOverflow_data() { addBackendRows(); }
  void wideWindowsDoNotOverflow() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 48; ++seed) {
      Dice dice(seed);
      const int size = dice.among({181, 365, 515, 1001, 1001, 1001});
      // The greatest variance, the greatest sums, and the greatest products with what is left.
      const auto [low, high] =
          std::array<std::pair<int, int>, 3>{{{0, 255}, {253, 255}, {126, 128}}}.at(seed % 3);
      const int scale = seed % 2 == 0 ? 1 : 257;
      cv::Mat_<std::uint8_t> thirds(6, 1300);
      cv::RNG(seed).fill(thirds, cv::RNG::UNIFORM, 0, 3);
      // Whole columns of either end make the greatest steps from one window to the next.
      thirds.colRange(100, dice.between(100, 1200)) = 2;
      thirds.colRange(0, 100) = 0;
      cv::Mat pixels;
      thirds.convertTo(pixels, scale == 1 ? CV_8U : CV_16U, scale * (high - low) / 2.0,
                       scale * low);
      cv::Mat_<double> values;
      cv::Mat_<double> mean;
      cv::Mat_<double> square;
      cv::Mat_<double> deviation;
      pixels.convertTo(values, CV_64F);
      cv::blur(values, mean, {size, size}, {-1, -1}, cv::BORDER_REPLICATE);
      cv::blur(values.mul(values), square, {size, size}, {-1, -1}, cv::BORDER_REPLICATE);
      cv::sqrt(cv::abs(square - mean.mul(mean)), deviation);
      const cv::Mat margins = mean - 0.2 * deviation - values;
      const Image mask =
          through(engine, imageOf(pixels), "local", {"method=niblack", setting("size", size)});
      const cv::Mat wrong = ((margins > 0) != matOf(mask)) & (cv::abs(margins) > 1e-4 * scale);
      QVERIFY2(cv::countNonZero(wrong) == 0, setting("seed", seed).c_str());
    }
  }

  void flatteningRemovesARampAndKeepsTheObjects_data() { addBackendRows(); }
  void flatteningRemovesARampAndKeepsTheObjects() {
    ENGINE_OF_ROW();
    cv::Mat discs = cv::Mat::zeros(200, 300, CV_32F);
    for (int i = 0; i < 6; ++i)
      cv::circle(discs, {40 + 44 * i, 60 + 80 * (i % 2)}, 9, 1, cv::FILLED);
    cv::Mat light(discs.size(), CV_32F);
    light.forEach<float>(
        [](float& value, const int* at) { value = 1000 + 6.0F * static_cast<float>(at[1]); });
    for (const char* model : {"model=surface", "model=window"}) {
      const cv::Mat added =
          matOf(through(engine, imageOf(light + 500 * discs), "flatten", {model})).clone();
      const cv::Mat scaled = matOf(through(engine, imageOf(light.mul(1 + discs / 2)), "flatten",
                                           {model, "operation=divide"}))
                                 .clone();
      VERIFY_SAME(difference(imageOf(added > 1897 + 250), imageOf(discs > 0)), model);
      VERIFY_SAME(difference(imageOf(scaled > 1897 * 1.25), imageOf(discs > 0)), model);
    }
  }

  void aSurfaceFollowsAVignetteAtAnySizeOrScale_data() { addBackendRows(); }
  void aSurfaceFollowsAVignetteAtAnySizeOrScale() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < 60; ++seed) {
      Dice dice(seed);
      cv::Mat field(dice.among({1, 3, 20, 150}), dice.among({2, 7, 33, 400}), CV_32F);
      field.forEach<float>([&](float& value, const int* at) {
        value = static_cast<float>(1000 - 400 * (std::pow(1.0 * at[1] / field.cols - 0.4, 2) +
                                                 std::pow(1.0 * at[0] / field.rows - 0.5, 2)));
      });
      cv::Mat background(field.size(), CV_8U, 255);
      if (field.total() > 4000) {
        const int contrast = dice.among({-300, 300});
        for (int i = 0; i < 20; ++i) {
          const cv::Rect spot(dice.between(0, field.cols * 9 / 10),
                              dice.between(0, field.rows * 9 / 10), field.cols / 10,
                              field.rows / 10);
          field(spot) += i < 15 ? static_cast<float>(contrast) : kNaN;
          background(spot) = 0;
        }
      }
      const double scale = dice.among({1e-12, 1.0, 1e12});
      const cv::Mat flat = matOf(through(engine, imageOf(field * scale), "flatten", {})) / scale;
      double least = 0;
      double greatest = 0;
      cv::minMaxLoc(flat, &least, &greatest, nullptr, nullptr, background);
      QVERIFY2(greatest - least < 2,
               std::format("seed {}: from {} to {}", seed, least, greatest).c_str());
    }
  }

 private:
  template <class T>
  static std::string setting(const char* key, T value) {
    return std::format("{}={}", key, value);
  }

  static Image finiteImage(Dice& dice, PixelType type) {
    Image image = dice.image(dice.size(), type, 1);
    cv::Mat pixels = matOf(image);
    if (type == PixelType::F32) cv::patchNaNs(pixels, 1);
    if (type == PixelType::F32) pixels.setTo(2, cv::abs(pixels) > 1e30);
    return image;
  }

  template <class Rule>
  static reference::Grid overWindows(const Image& image, int size, Rule rule) {
    const reference::Grid in = gridOf(image);
    reference::Grid out = in;
    std::vector<double> window(static_cast<std::size_t>(size) * size);
    for (int y = 0; y < in.height; ++y) {
      for (int x = 0; x < in.width; ++x) {
        for (int i = 0; i < size * size; ++i)
          window[i] = in(std::clamp(x + i % size - size / 2, 0, in.width - 1),
                         std::clamp(y + i / size - size / 2, 0, in.height - 1));
        out(x, y) = rule(in(x, y), window);
      }
    }
    return out;
  }
};

const bool kFiltersRegistered = registerSuite<FiltersTest>("filters");

}  // namespace limen::testing

#include "filters_test.moc"

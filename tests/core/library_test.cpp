#include <format>
#include <future>
#include <limen/opencv.hpp>
#include <opencv2/imgproc.hpp>

#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class LibraryTest : public QObject {
  Q_OBJECT

 private slots:
  void oneLineCallsEqualOpenCvOnAnyView() {
    const cv::Mat whole = coffee();
    // The first is aligned, so it is read where it lies.
    for (const cv::Rect& part : {cv::Rect(0, 0, 512, 400), {3, 5, 301, 200}}) {
      const cv::Mat bgr = part.x == 0 ? whole(part).clone() : whole(part);
      cv::Mat gray;
      cv::Mat expected;
      cv::cvtColor(bgr, gray, cv::COLOR_BGR2GRAY);
      double level = 0;
      const cv::Mat mask = otsu(bgr, &level);
      QCOMPARE(level, cv::threshold(gray, expected, 0, 255, cv::THRESH_OTSU));
      VERIFY_SAME(difference(imageOf(mask), imageOf(expected)), "otsu");
      cv::GaussianBlur(gray, gray, {5, 5}, 1.4);
      cv::Canny(gray, expected, 50, 100, 3, true);
      VERIFY_SAME(difference(imageOf(canny(bgr, 50, 100)), imageOf(expected)), "canny");
    }
  }

  void theCallersMemoryIsUsedWhereItLies_data() {
    QTest::addColumn<bool>("gpu");
    QTest::newRow("cpu") << false;
    QTest::newRow("cuda") << true;
  }
  void theCallersMemoryIsUsedWhereItLies() {
    QFETCH(const bool, gpu);
    const auto owner = gpu ? cudaOrSkip() : makeCpuBackend();
    if (!owner) return;
    Engine plain(makeCpuBackend());
    const std::vector<std::pair<Recipe, int>> recipesAndCopies = [] {
      std::vector<std::pair<Recipe, int>> all;
      for (const char* name : {"canny", "otsu", "count", "document", "tile-otsu"})
        all.emplace_back(builtinRecipe(name), 0);
      all.emplace_back(recipeWith("canny", {"blur.size=15"}), 0);
      for (const char* type :
           {"blur", "invert", "spikes", "median", "flatten", "noise", "classes", "local"})
        all.emplace_back(lineOf({type}, {}), 0);
      for (const char* type : {"fill", "small", "border", "split", "distance", "objects", "logic"})
        all.emplace_back(lineOf({"threshold", type}, {}), 0);
      all.emplace_back(lineOf({"morphology"}, {"morphology.operation=erode"}), 0);
      all.emplace_back(lineOf({"morphology"}, {"morphology.operation=open"}), 1);
      return all;
    }();
    for (unsigned seed = 0; seed < 6 * recipesAndCopies.size(); ++seed) {
      Dice dice(seed);
      const auto& [recipe, copies] = recipesAndCopies[seed % recipesAndCopies.size()];
      const std::string last = recipe.stages.back().id;
      const std::string context = std::format("{} at seed {}", last, seed);
      const Image image = dice.image(dice.size(), dice.pixelType(), dice.among({1, 3}));
      const Image expected = Trial(plain, Source(image), recipe, {last})[last];
      // Wider than they need be, as rows from cudaMallocPitch are.
      const Image in = owner->allocate({image.width + dice.among({0, 64, 200}), image.height},
                                       image.type, image.channels);
      const Image out =
          owner->allocate({image.width + dice.among({0, 130}), image.height}, expected.type);
      const Rect all{0, 0, image.width, image.height};
      owner->copyPixels(in.part(all), image);
      const auto lent = [gpu](const ImageView& view) {
        return Pixels{
            view.data,
            view.width,
            view.height,
            static_cast<std::size_t>(view.stride),
            view.type == PixelType::I32 ? SampleType::Int32 : static_cast<SampleType>(view.type),
            view.channels == 3 ? Channels::Rgb : Channels::Gray,
            gpu,
            true};
      };
      Pipeline pipeline(toJson(recipe), {.processor = gpu ? Processor::Cuda : Processor::Cpu});
      pipeline.want(last).run(lent(in.part(all)), lent(out.part(all)));
      QVERIFY2(pipeline.copies() == copies, context.c_str());
      const Image actual = Image::onHost(image.size(), expected.type);
      owner->copyPixels(actual, out.part(all));
      VERIFY_SAME(difference(actual, expected), context);
    }
  }

  void theOutputMayBeTheInput() {
    cv::Mat image = matOf(sample("camera.png")).clone();
    const cv::Mat expected = canny(image);
    Pipeline("canny").run(pixelsOf(image), pixelsOf(image));
    VERIFY_SAME(difference(imageOf(image), imageOf(expected)), "the edges");
  }

  void anyRecipeRunsAndReports() {
    Pipeline pipeline("count");
    const cv::Mat coins = matOf(sample("coins.png")).clone();
    QCOMPARE(cv::norm(limen::apply(pipeline, coins), cv::NORM_INF), 24);
    QCOMPARE(pipeline.value("objects.count"), 24);
    VERIFY_CONTAINS(pipeline.objectsCsv().c_str(),
                    QRegularExpression("^label,area_px,.*\n1,\\d+,"));
    VERIFY_CONTAINS(errorOf([&] { pipeline.value("objects.cuont"); }), "objects.count");
    VERIFY_CONTAINS(errorOf([&] { pipeline.run(pixelsOf(coins), pixelsOf(coins)); }), "int32");
    VERIFY_CONTAINS(errorOf([&] { otsu(cv::Mat(4, 4, CV_8UC4)); }), "1 or 3 channels");
    cv::Mat red;
    cv::extractChannel(coffee(), red, 2);
    VERIFY_SAME(difference(imageOf(limen::apply(pipeline.set("gray.weights", "red").want("gray"),
                                                coffee())),
                           imageOf(red)),
                "the red channel");
  }

  void twoPipelinesOnTwoThreadsDoNotInterfere_data() { theCallersMemoryIsUsedWhereItLies_data(); }
  void twoPipelinesOnTwoThreadsDoNotInterfere() {
    QFETCH(const bool, gpu);
    if (gpu && !cudaOrSkip()) return;
    const auto mistakes = [gpu](const char* recipe, const cv::Mat& image) {
      Pipeline alone(recipe, {.threads = 1});
      const cv::Mat expected = limen::apply(alone, image);
      Pipeline pipeline(recipe, {.processor = gpu ? Processor::Cuda : Processor::Cpu});
      int count = 0;
      for (int i = 0; i < 40; ++i)
        count += cv::countNonZero(limen::apply(pipeline, image) != expected);
      return count;
    };
    for (const char* recipe : {"canny", "otsu", "count"}) {
      auto other = std::async(std::launch::async, mistakes, recipe, coffee());
      QCOMPARE(mistakes(recipe, matOf(sample("coins.png")).clone()) + other.get(), 0);
    }
  }

 private:
  static cv::Mat coffee() {
    cv::Mat bgr;
    cv::cvtColor(matOf(sample("coffee.png")), bgr, cv::COLOR_RGB2BGR);
    return bgr;
  }
};

const bool kLibraryRegistered = registerSuite<LibraryTest>("library");

}  // namespace limen::testing

#include "library_test.moc"

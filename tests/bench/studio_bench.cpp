// Times what users wait for in the real window. The method is in docs/performance.md.

#include <QApplication>
#include <QLineEdit>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QSlider>
#include <QTest>
#include <format>
#include <fstream>
#include <print>

#include "app/exit_status.hpp"
#include "core/files/write_image.hpp"
#include "tests/bench/corner_bench.hpp"
#include "tests/bench/timing.hpp"
#include "tests/bench/video_bench.hpp"
#include "tests/bench/workloads.hpp"
#include "tests/support/images.hpp"
#include "tests/support/studio.hpp"

namespace limen::bench {
namespace {

using testing::Studio;

constexpr Size k4k{3840, 2160};
constexpr Size k100Megapixels{13344, 7506};
constexpr std::size_t kFrames = 200;

QString saved(const Studio& studio, const QString& name, const Image& image) {
  Output{image, OutputFormat::Tiff, {}}.write(studio.file(name).toStdString());
  return studio.file(name);
}

/// Drags back and forth between two places, and times each move until the screen has its frame.
/// With `recomputes`, that is the frame of the new result.
std::vector<double> frameTimes(Studio& studio, QWidget& widget, QPoint from, QPoint to,
                               bool recomputes) {
  const QObject scope;
  bool shown = false;
  QObject::connect(&studio.viewer(), &ui::Viewer::painted, &scope, [&] {
    shown = *studio.session().showing().items.front().shot.recipe == studio.recipe();
  });
  QWindow* window = studio.window().windowHandle();
  QTest::mousePress(window, Qt::LeftButton, {}, widget.mapTo(&studio.window(), from));
  QTest::mouseMove(window, widget.mapTo(&studio.window(), to));
  studio.settle();
  const int steps = (to - from).manhattanLength();
  auto times = timesOf(
      [&, step = 0](std::size_t /*run*/) mutable {
        shown = false;
        // Neighbouring positions can round to one value, and then there is nothing to wait for.
        const Recipe before = studio.recipe();
        do {
          step = (step + 1) % (2 * steps);
          const QPoint place = from + (to - from) * std::abs(step - steps) / steps;
          QTest::mouseMove(window, widget.mapTo(&studio.window(), place));
        } while (recomputes && studio.recipe() == before);
        while (!shown) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        // The window's own update, and then the platform's compositor.
        for (int round = 0; round < 2; ++round) QApplication::processEvents();
        if (const QOpenGLContext* context = QOpenGLContext::currentContext())
          context->functions()->glFinish();
      },
      kFrames);
  QTest::mouseRelease(window, Qt::LeftButton, {}, widget.mapTo(&studio.window(), from));
  studio.settle();
  return times;
}

void printRow(const QString& path, const char* work, const std::vector<double>& times,
              const std::string& against = {}) {
  std::println("| {} | {} | {:.2f} ms | {:.2f} ms | {} |", path.toStdString(), work,
               times[times.size() / 2], times[times.size() * 95 / 100], against);
  std::fflush(stdout);
}

double residentMegabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * 4096 / (1 << 20);
}

void timeWindow(bool gpu, const Picture& photo) {
  // With no cache, no position of a slider is ever answered from an earlier one.
  Studio studio({}, {.useGpu = gpu, .cacheBytes = 0});
  const Image image = testing::imageOf(tiled(photo.rgb, k4k));
  studio.drop({saved(studio, "4k.tif", image)});
  const QString path = studio.find<QLabel>("path").text();
  OpenCvChain peer;
  const auto slide = [&](const char* work, const char* stage, const char* key, int fromPercent,
                         int toPercent) {
    studio.select(stage);
    auto& slider = studio.control<QSlider>(key);
    const auto placeAt = [&](int percent) { return QPoint(slider.width() * percent / 100, 5); };
    const auto times = frameTimes(studio, slider, placeAt(fromPercent), placeAt(toPercent), true);
    // OpenCV computes the chain as it is in the middle of the slider's way.
    studio.click(slider, placeAt((fromPercent + toPercent) / 2));
    const double sigma = studio.recipe().stage("blur").settings[0].value();
    const std::vector<Figure> chosen = studio.session().figuresOf("edges");
    const Task task{.sigma = sigma,
                    .window = blurSizeFor(sigma, image.type),
                    .low = figureIn(chosen, "low"),
                    .high = figureIn(chosen, "high")};
    const double openCv =
        medianMilliseconds([&](std::size_t /*run*/) { peer.run(task, testing::matOf(image)); });
    printRow(path, work, times,
             gpu ? "" : std::format("OpenCV computes the chain in {:.2f} ms", openCv));
    for (int edit = 0; edit < 2; ++edit) studio.invoke("undo");
  };
  studio.invoke("hold");
  slide("Threshold slider to frame, 4K", "edges", "high", 15, 60);
  slide("Sigma slider to frame, 4K", "blur", "sigma", 25, 40);
  studio.invoke("hold");

  studio.select("source");
  const auto pan = [&](const char* work) {
    studio.invoke("fit");
    studio.invoke("zoom-in");
    const QPoint middle = studio.viewer().rect().center();
    printRow(path, work,
             frameTimes(studio, studio.viewer(), middle, middle + QPoint(100, 0), false));
  };
  pan("Pan to frame, 4K");
  studio.drop({saved(studio, "large.tif", testing::imageOf(tiled(photo.rgb, k100Megapixels)))});
  pan("Pan to frame, 100 megapixels");
}

void measureMemory(const Picture& photo) {
  constexpr int kImages = 500;
  const ui::SessionOptions options{.useGpu = false};
  Studio studio({}, options);
  const QString first = saved(studio, "0.tif", testing::imageOf(tiled(photo.rgb, {1920, 1080})));
  for (int i = 1; i < kImages; ++i) QFile::link(first, studio.file(QString("%1.tif").arg(i)));
  const double before = residentMegabytes();
  double most = 0;
  studio.drop({studio.file("")});
  for (int i = 1; i < kImages; ++i) {
    studio.press(Qt::Key_Right);
    most = std::max(most, residentMegabytes());
  }
  std::print(
      "\nOver {} images of 1920x1080, memory grew by at most {:.0f} MiB. The budget is {} MiB.\n",
      studio.session().album().current() + 1, most - before, options.cacheBytes >> 20);
}

int runStudioBench(int argc, char** argv) {
  const testing::PrivateHome home;
  const QApplication application(argc, argv);
  const Picture photo = photos().front();
  const QStringList parts = QApplication::arguments().mid(1);
  const auto wanted = [&](const char* part) { return parts.isEmpty() || parts.contains(part); };
  if (wanted("drags")) {
    std::println("\n| Path | Work | Median | 95th percentile | Against |\n|---|---|--:|--:|---|");
    if (!whyNoCuda()) timeWindow(true, photo);
    timeWindow(false, photo);
  }
  if (wanted("video")) timeVideo(photo);
  if (wanted("corners")) timeCorners(photo);
  if (wanted("memory")) measureMemory(photo);
  return kAllDone;
}

}  // namespace
}  // namespace limen::bench

int main(int argc, char** argv) {
  return limen::reportingErrors([&] { return limen::bench::runStudioBench(argc, argv); });
}

#include "tests/bench/video_bench.hpp"

#include <QApplication>
#include <print>

#include "tests/support/images.hpp"
#include "tests/support/studio.hpp"

namespace limen::bench {
namespace {

constexpr int kFrames = 240;

/// Asks for more frames a second than any decoder or window manages, so nothing waits for a clock.
class Hurried : public ui::VideoReader {
 public:
  explicit Hurried(std::function<Image()> next) : next_(std::move(next)) {}

  Image next() override { return next_(); }
  double framesPerSecond() const override { return 2000; }

 private:
  std::function<Image()> next_;
};

double perSecond(int frames, const QElapsedTimer& clock) {
  return 1e9 * frames / static_cast<double>(clock.nsecsElapsed());
}

/// The frames a second that arrive, and that are shown.
std::pair<double, double> play(ui::Live& live, const std::function<Image()>& next) {
  live.open("video", [next] { return std::make_unique<Hurried>(next); }, false);
  while (live.playing() && live.frameNumber() == 0)
    QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QElapsedTimer clock;
  for (clock.start(); live.playing();) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  return {perSecond(live.frameNumber(), clock),
          perSecond(live.frameNumber() - live.dropped(), clock)};
}

void timePan(const Picture& photo, double noise) {
  testing::Studio studio;
  const std::string path = studio.file("pan.mp4").toStdString();
  const cv::Mat wide = tiled(photo.rgb, {1920 + 3 * kFrames, 1080 + kFrames});
  const auto writer = ui::VideoModule::get().create(path, 30);
  cv::Mat grain(1080, 1920, CV_8SC3);
  cv::Mat frame;
  for (int i = 0; i < kFrames; ++i) {
    cv::RNG(i + 1).fill(grain, cv::RNG::NORMAL, 0, noise);
    cv::add(wide({3 * i, i, 1920, 1080}), grain, frame, cv::noArray(), CV_8U);
    writer->add(testing::imageOf(frame));
  }
  writer->finish();

  QElapsedTimer clock;
  auto reader = ui::VideoModule::get().openFile(path);
  for (clock.start(); reader->next();) {
  }
  const double decoded = perSecond(kFrames, clock);

  std::vector<Image> frames(16);
  reader = ui::VideoModule::get().openFile(path);
  for (Image& each : frames) each = reader->next();
  ui::Live& live = studio.window().parts().live;
  int given = 0;
  const double alone = play(live, [&] {
                         return ++given > 8 * kFrames ? Image() : frames[given % frames.size()];
                       }).second;
  reader = ui::VideoModule::get().openFile(path);
  const auto [arrived, shown] = play(live, [&] { return reader->next(); });
  std::println("| {} | {:.1f} | {:.0f} | {:.0f} | {:.0f} | {:.0f} |", noise,
               8e-6 * 30 / kFrames * static_cast<double>(std::filesystem::file_size(path)), decoded,
               alone, arrived, shown);
}

}  // namespace

void timeVideo(const Picture& photo) {
  std::print(
      "\n| Noise | Mbit/s | Decoding alone | Limen alone | Together, decoded | Together, shown "
      "|\n|--:|--:|--:|--:|--:|--:|\n");
  for (const double noise : {0, 6, 7}) timePan(photo, noise);
}

}  // namespace limen::bench

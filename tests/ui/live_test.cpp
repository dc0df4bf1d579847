#include <QDir>
#include <QLabel>

#include "core/files/whole_file.hpp"
#include "tests/ui/expectations.hpp"

namespace limen::testing {

class LiveTest : public QObject {
  Q_OBJECT

 private slots:
  void aVideoPlaysFreezesStepsAndIsSavedWhole() {
    if (const QString error = errorOf(ui::VideoModule::get); !error.isEmpty())
      QSKIP(qPrintable(error));
    constexpr int kFrames = 12;
    Studio studio;
    const auto writer =
        ui::VideoModule::get().create(studio.file("clip 100%d.mkv").toStdString(), 10);
    for (int number = 1; number <= kFrames; ++number) writer->add(frameOf(number));
    writer->finish();
    const ui::Live& live = studio.window().parts().live;
    studio.drop({studio.file("clip 100%d.mkv")});
    QTRY_COMPARE_WITH_TIMEOUT(live.frameNumber(), kFrames, 60000);
    QTRY_VERIFY(!live.playing());
    for (const int number : {1, 2}) {
      studio.invoke("next-frame");
      QTRY_COMPARE(studio.find<QLabel>("frame-rate").text(), QString("Frame %1").arg(number));
      studio.settle();
      VERIFY_SAME(differenceOnScreen(studio.shown(), edgesOf(number)), "a frozen frame");
    }

    studio.invoke("export-video", studio.file("edges.mkv"));
    QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(studio.file("edges.mkv")), 60000);
    const auto reader = ui::VideoModule::get().openFile(studio.file("edges.mkv").toStdString());
    for (int number = 1; number <= kFrames; ++number)
      VERIFY_SAME(differenceOnScreen(matOf(reader->next()), edgesOf(number)), "a saved frame");
    QVERIFY(!reader->next());
    QCOMPARE(QDir(studio.file("")).entryList(QDir::Files | QDir::Hidden).size(), 2);
  }

  void whatCannotPlaySaysWhy() {
    if (const QString error = errorOf(ui::VideoModule::get); !error.isEmpty())
      QSKIP(qPrintable(error));
    Studio studio;
    studio.window().parts().live.openCamera(63);
    QTRY_VERIFY(studio.alert().contains("Camera 63 is missing"));
    writeAtomically(studio.file("text.mp4").toStdString(), "not a video");
    studio.drop({studio.file("text.mp4")});
    QTRY_VERIFY(studio.alert().contains("not a video that FFmpeg knows"));
  }

  void lateFramesAreDroppedAndAnUnpluggedCameraIsReported() {
    constexpr int kFrames = 3000;
    /// Far faster than any window.
    class Camera : public ui::VideoReader {
     public:
      Image next() override { return ++number_ <= kFrames ? frameOf(number_) : Image(); }
      double framesPerSecond() const override { return 30; }

     private:
      int number_ = 0;
    };
    Studio studio;
    int shown = 0;
    connect(&studio.session().album(), &ui::Album::loadedChanged, this, [&] { ++shown; });
    ui::Live& live = studio.window().parts().live;
    live.open("camera", [] { return std::make_unique<Camera>(); }, true);
    QTRY_VERIFY_WITH_TIMEOUT(studio.alert().contains("The camera has stopped"), 60000);
    studio.settle();
    QVERIFY(live.dropped() > 0 && shown + live.dropped() <= kFrames + 1);
    VERIFY_SAME(differenceOnScreen(studio.shown(), edgesOf(kFrames)), "the last frame");
  }

 private:
  static Image frameOf(int number) {
    cv::Mat frame(90, 160, CV_8UC3, cv::Scalar(20, 40, 200));
    cv::circle(frame, {20 + number * 7 % 120, 45}, 15, {250, 200, 10}, cv::FILLED);
    return imageOf(frame);
  }

  static cv::Mat edgesOf(int number) {
    Engine engine(makeCpuBackend());
    return matOf(Trial(engine, frameOf(number), kDefaultRecipe, {}, {"edges"})["edges"]).clone();
  }
};

const bool kLiveRegistered = registerSuite<LiveTest>("live");

}  // namespace limen::testing

#include "live_test.moc"

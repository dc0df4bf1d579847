#include "tests/ui/expectations.hpp"
#include "ui/panels/profile_view.hpp"

namespace limen::testing {

class ComparingTest : public QObject {
  Q_OBJECT

 private slots:
  void sideBySideHasTwoToFourPanes() {
    Studio studio({kSmall});
    studio.invoke("side-by-side");
    VERIFY_SAME(differenceOnScreen(studio.shown(0), computed(kSmall, "source")), "the left pane");
    VERIFY_SAME(differenceOnScreen(studio.shown(1), computed(kSmall, "edges")), "the right pane");
    studio.click(studio.viewer(), studio.placeOf({5, 5}, 0));
    studio.select("blur");
    for (int i = 0; i < 3; ++i) studio.invoke("more-panes");
    studio.pick(studio.find<QComboBox>("pane-4"), "Gray");
    QCOMPARE(studio.titles(), (QStringList{"Blur", "Edges", "Threshold", "Gray"}));
    VERIFY_SAME(differenceOnScreen(studio.shown(3), computed(kSmall, "gray")), "the fourth pane");
  }

  void panAndZoomAreLinkedAndKeepThePointUnderTheCursor() {
    Studio studio({kCoins});
    studio.invoke("side-by-side");
    const QPointF place = studio.placeOf({100, 60}, 1);
    studio.scroll(studio.viewer(), place, 40);
    QCOMPARE(studio.viewer().zoom(), 64 * studio.viewer().devicePixelRatioF());
    QVERIFY((studio.placeOf({100, 60}, 1) - place).manhattanLength() < 2);
    const QPointF before = studio.placeOf({100, 60}, 0);
    studio.drag(studio.viewer(), place, place + QPointF(70, 30));
    QVERIFY((studio.placeOf({100, 60}, 0) - before - QPointF(70, 30)).manhattanLength() < 3);

    // The pixel has its colour, a line beside it, and its value written on it.
    const QImage frame = studio.viewer().grab().toImage();
    const auto grayAt = [&](QPointF offset) {
      return qGray(frame.pixel(
          ((studio.placeOf({100, 60}, 0) + offset) * frame.devicePixelRatio()).toPoint()));
    };
    const int value = static_cast<int>(readImage(kCoins).at(100, 60));
    QCOMPARE(grayAt({-24, -24}), value);
    QVERIFY(grayAt({-32, -24}) != value && grayAt({0, 0}) != value);
    studio.invoke("fit");
    QVERIFY(studio.viewer().zoom() < 3 * studio.viewer().devicePixelRatioF());
  }

  void theWipeDividesWhereItIsDragged() {
    Studio studio({kSmall});
    studio.invoke("wipe");
    const QRectF left = studio.viewer().cells().front().clip;
    studio.drag(studio.viewer(), {left.right(), left.center().y()}, studio.placeOf({20, 22}));
    const cv::Mat shown = studio.shown();
    VERIFY_SAME(
        differenceOnScreen(shown.colRange(0, 19), computed(kSmall, "source").colRange(0, 19)),
        "the left side");
    VERIFY_SAME(
        differenceOnScreen(shown.colRange(22, 67), computed(kSmall, "edges").colRange(22, 67)),
        "the right side");
  }

  void flickerAlternates() {
    Studio studio({kSmall});
    studio.invoke("flicker");
    for (const char* stage : {"edges", "source", "edges"}) {
      const cv::Mat expected = computed(kSmall, stage);
      QTRY_VERIFY(differenceOnScreen(studio.shown(), expected).empty());
    }
  }

  void aPinnedResultStaysWhileTuningGoesOn() {
    Studio studio({kSmall});
    studio.invoke("pin");
    studio.invoke("difference");
    QCOMPARE(studio.titles(), QStringList{"A · Edges and B · Edges: identical"});
    studio.type(studio.control<QLineEdit>("high"), "15");
    const cv::Mat differing =
        computed(kSmall, "edges") != computed(kSmall, "edges", {"edges.high=15"});
    VERIFY_CONTAINS(studio.titles().front(),
                    QString(": %1 pixels differ").arg(cv::countNonZero(differing)));
    VERIFY_SAME(differenceOnScreen(studio.shown(), differing), "the difference");
    studio.invoke("side-by-side");
    VERIFY_SAME(differenceOnScreen(studio.shown(0), computed(kSmall, "edges")), "A");
  }

  void anOverlayTintsOnlyTheMask() {
    Studio studio({kSmall});
    studio.invoke("overlay");
    studio.select("blur");
    QCOMPARE(studio.titles(), QStringList{"Edges on Blur"});
    std::vector<cv::Mat> channels;
    cv::split(studio.shown(), channels);
    VERIFY_SAME(difference(imageOf(channels[0] != channels[2]), imageOf(computed(kSmall, "edges"))),
                "the tint");
    QCOMPARE(
        cv::norm(channels[0], computed(kSmall, "blur"), cv::NORM_INF, channels[0] == channels[2]),
        0);
  }

  void theGridShowsAllStages() {
    Studio studio({kSmall});
    studio.invoke("grid");
    QCOMPARE(studio.titles().join(' '), "Source Gray Blur Gradient Thin Edges Threshold");
    VERIFY_SAME(differenceOnScreen(studio.shown(6), computed(kSmall, "threshold")),
                "the last cell");
    studio.click(studio.viewer(), studio.placeOf({5, 5}, 2));
    QCOMPARE(studio.session().comparison().selected().stage, "blur");
  }

  void aSweepShowsTheResultAndAClickAdoptsIt() {
    Studio studio({kSmall});
    studio.select("blur");
    studio.click(studio.control<QToolButton>("sigma", "sweep"));
    QCOMPARE(studio.titles().size(), 9);
    const QString sigma = studio.titles()[7].section(' ', 1);
    const cv::Mat expected = computed(kSmall, "edges", {"blur.sigma=" + sigma.toStdString()});
    VERIFY_SAME(differenceOnScreen(studio.shown(7), expected), "the cell");
    studio.click(studio.viewer(), studio.placeOf({5, 5}, 7));
    QCOMPARE(settingOf(studio, "blur", "sigma"), sigma.toDouble());
    VERIFY_SAME(differenceOnScreen(studio.shown(), expected), "the adopted result");
  }

  void oneProbeReadsEveryStage() {
    Studio studio({kSmall});
    studio.hover(studio.viewer(), studio.placeOf({30, 20}));
    const QString reading = studio.find<QLabel>("probe").text();
    VERIFY_CONTAINS(reading, "x 30  y 20");
    for (const char* stage : {"gray", "blur", "edges", "threshold"}) {
      QCOMPARE(studio.card(stage).data(ui::StageModel::kProbe).toInt(),
               computed(kSmall, stage).at<std::uint8_t>(20, 30));
    }
    const double length = std::sqrt(computed(kSmall, "gradient.magnitude").at<int>(20, 30));
    QVERIFY(std::abs(studio.card("gradient")
                             .data(ui::StageModel::kProbe)
                             .toString()
                             .section(' ', 0, 0)
                             .toDouble() /
                         length -
                     1) < 0.01);
  }

  void aLineProfileCrossesTheStages() {
    Studio studio({kSmall});
    studio.invoke("line");
    studio.drag(studio.viewer(), studio.placeOf({3, 20}), studio.placeOf({60, 20}));
    const auto& traces = studio.find<ui::ProfileView>("profile").traces();
    const auto& line = studio.session().marks().line;
    QCOMPARE(traces.size(), 6U);
    QCOMPARE(line, QLineF(3.5, 20.5, 60.5, 20.5));
    QCOMPARE(traces[1].values,
             static_cast<std::vector<double>>(computed(kSmall, "blur").row(20).colRange(3, 61)));
  }

  void displaySettingsNeverTouchTheData() {
    Studio studio({kSmall});
    studio.select("gray");
    const cv::Mat gray = computed(kSmall, "gray");
    studio.pick(studio.find<QComboBox>("colour-map"), "Inverted");
    studio.type(studio.find<QLineEdit>("display-high"), "85");
    VERIFY_SAME(differenceOnScreen(studio.shown(), ~cv::Mat(gray * 3)), "the display");
    QVERIFY(!studio.session().document().modified());
    studio.invoke("export", studio.file("gray.png"));
    VERIFY_SAME(difference(readImage(studio.file("gray.png").toStdString()), imageOf(gray)),
                "the data");
    studio.invoke("export-shown", studio.file("shown.png"));
    VERIFY_SAME(differenceOnScreen(matOf(readImage(studio.file("shown.png").toStdString())),
                                   ~cv::Mat(gray * 3)),
                "the export as shown");
  }

  void directionIsAColourWheel() {
    Studio studio({kSmall});
    studio.select("gradient");
    studio.pick(studio.find<QComboBox>("output"), "direction");
    // Any closer, and arrows would cover the colours.
    studio.viewer().setZoom(6);
    const cv::Mat degrees = computed(kSmall, "gradient.direction");
    const cv::Mat shown = studio.shown();
    for (int x = 0; x < shown.cols; ++x) {
      const Colour expected =
          colourOf(ColourMap::Wheel, std::lround((degrees.at<float>(20, x) + 180) * 255 / 360));
      QVERIFY(cv::norm(cv::Vec3i(shown.at<cv::Vec3b>(20, x)),
                       cv::Vec3i(qRed(expected), qGreen(expected), qBlue(expected))) < 8);
    }
  }

  void aCalibratedImageGetsAScaleBar() {
    const auto whiteNearTheCorner = [](const char* file) {
      Studio studio({file});
      studio.type(studio.control<QLineEdit>("high"), "1e9");
      return cv::countNonZero(studio.shown().reshape(1)) > 0;
    };
    QVERIFY(whiteNearTheCorner("tests/data/forms/tif_imagej_micron.tif"));
    QVERIFY(!whiteNearTheCorner("tests/data/forms/tif_12in16.tif"));
  }

  /// Through interop wherever the display allows it.
  void theGpuShowsWhatTheCpuShows() {
    if (!cudaOrSkip()) return;
    const auto framesOf = [](bool gpu, QString& path) {
      Studio studio({"resources/samples/coffee.png"}, {.useGpu = gpu});
      std::vector<QImage> frames;
      for (const char* action : {"single", "grid", "overlay", "difference", "zoom-in",
                                 "side-by-side", "zoom-out", "zoom-out"}) {
        studio.invoke(action);
        frames.push_back(studio.viewer().grab().toImage().convertToFormat(QImage::Format_RGB32));
      }
      path = studio.find<QLabel>("path").text();
      return frames;
    };
    QString gpuPath;
    QString cpuPath;
    QCOMPARE(framesOf(true, gpuPath), framesOf(false, cpuPath));
    QCOMPARE(cpuPath, "CPU");
    const bool needsInterop = qEnvironmentVariable("LIMEN_REQUIRE_GPU") == "1" &&
                              QGuiApplication::platformName() != "offscreen";
    VERIFY_CONTAINS(gpuPath, needsInterop ? "CUDA + OpenGL interop" : "CUDA");
  }

  void switchingProcessorsKeepsThePicture() {
    Studio studio({kSmall});
    for (int i = 0; i < 2; ++i) {
      const bool wasOnGpu = studio.session().usesGpu();
      studio.invoke("gpu");
      VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kSmall, "edges")), "the switch");
      const auto reason = whyNoCuda();
      QCOMPARE(studio.session().usesGpu(), !reason && !wasOnGpu);
      if (reason) VERIFY_CONTAINS(studio.alert(), QString::fromStdString(*reason));
    }
  }
};

const bool kComparingRegistered = registerSuite<ComparingTest>("comparing");

}  // namespace limen::testing

#include "comparing_test.moc"

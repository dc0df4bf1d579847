#include <QLabel>
#include <QMenuBar>

#include "core/files/whole_file.hpp"
#include "tests/ui/expectations.hpp"
#include "ui/plots/film_plot.hpp"

namespace limen::testing {

class TeachingTest : public QObject {
  Q_OBJECT

 private slots:
  void aClickExplainsThePixelAndDrawsItsPath() {
    Studio studio({kCoins});
    studio.invoke("fates");
    const cv::Mat fates = fatesOnShow(studio);
    std::vector<cv::Point> rescued;
    cv::findNonZero(fates == static_cast<int>(Fate::Rescued), rescued);
    const cv::Point pixel = rescued.at(rescued.size() / 2);
    studio.invoke("explain");
    studio.scroll(studio.viewer(), studio.placeOf({pixel.x, pixel.y}), 9);
    studio.click(studio.viewer(), studio.placeOf({pixel.x, pixel.y}));
    QCOMPARE(studio.find<QLabel>("verdict").text(), "An edge: weak, but rescued");
    for (const char* stage : {"blur", "gradient", "thin", "edges"})
      QVERIFY(studio.find(QString("exhibit-") + stage).height() > 20);
    const Point strong = studio.session().explanation().value_or(Explanation{}).path.back();
    QCOMPARE(Fate{fates.at<std::uint8_t>(strong.y, strong.x)}, Fate::Strong);
    const QImage frame = studio.viewer().grab().toImage();
    const QColor onPath = frame.pixelColor(
        (studio.placeOf({strong.x, strong.y}) * frame.devicePixelRatio()).toPoint());
    QVERIFY(onPath.red() > 2 * onPath.green());
    studio.clickButton("Change Its Fate");
    QCOMPARE(studio.find<QLabel>("verdict").text(), "No edge: weak, and joined to nothing strong");
  }

  void hysteresisPlaysScrubsAndExports() {
    Studio studio({kCoins});
    studio.invoke("hysteresis");
    const auto reached = [&] {
      return cv::countNonZero(fatesOnShow(studio) >= static_cast<int>(Fate::Rescued));
    };
    const int strong = reached();
    auto& scrubber = studio.find<QSlider>("scrubber");
    scrubber.setFocus();
    studio.press(Qt::Key_Right);
    QVERIFY(reached() > strong);
    VERIFY_CONTAINS(studio.titles().front(), "wave 1 of");
    studio.press(Qt::Key_End);
    studio.press(Qt::Key_Left);
    studio.invoke("play");
    QTRY_COMPARE(reached(), cv::countNonZero(computed(kCoins, "edges")));
    cv::Mat white;
    cv::inRange(studio.shown(), cv::Scalar::all(255), cv::Scalar::all(255), white);
    QCOMPARE(cv::countNonZero(white), strong);

    studio.invoke("export-animation", studio.file("waves.gif"));
    ImageFile gif(studio.file("waves.gif").toStdString());
    QCOMPARE(gif.pageCount(), scrubber.maximum() + 1);
    // The last frame shows the fates in their own colours, under the title.
    const Image last = gif.read(gif.pageCount() - 1).image;
    VERIFY_SAME(differenceOnScreen(matOf(last)(cv::Rect(12, 32, 384, 303)), studio.shown()),
                "the last frame");
  }

  void theEdgeCountCurveSetsHigh() {
    Studio studio({kCoins});
    studio.invoke("fates");
    const auto film = studio.session().showing().film;
    QWidget& view = studio.find("film");
    QVERIFY(film->flood);
    if (!film->flood) return;
    studio.click(
        view, ui::FilmPlot::curvePlot(*film->flood, view.rect(), view.font()).axes().area.center());
    const double high = settingOf(studio, "edges", "high").value_or(-1);
    QVERIFY(high > film->flood->thresholds().high);
    QCOMPARE(figureIn(studio.session().figuresOf("edges"), "count"), film->flood->edgesAbove(high));
  }

  void otsusSweepEndsAtItsLevelAndLeavesTheRecipe() {
    Studio studio({kCoins});
    studio.invoke("otsu");
    auto& scrubber = studio.find<QSlider>("scrubber");
    studio.click(scrubber, QPointF(scrubber.width() * 0.7, 8));
    const int level = studio.titles().front().section(' ', -1).toInt();
    VERIFY_SAME(differenceOnScreen(studio.shown(), matOf(readImage(kCoins)) > level),
                "the mask on the way");
    studio.press(Qt::Key_End);
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kCoins, "threshold")), "the last mask");
    QVERIFY(!studio.session().document().modified());
  }

  void aSweepExportsAsAGif() {
    Studio studio({kCoins});
    studio.select("blur");
    studio.invoke("sweep");
    studio.invoke("export-animation", studio.file("sweep.gif"));
    QCOMPARE(ImageFile(studio.file("sweep.gif").toStdString()).pageCount(), studio.titles().size());
  }

  void arrowsShowOnAGradientWhenZoomedIn() {
    Studio studio;
    studio.invoke("pattern-step");
    studio.select("gradient");
    const auto hasArrows = [&] {
      const QImage frame = studio.viewer().grab().toImage();
      const QColor colour =
          frame.pixelColor((studio.placeOf({127, 127}) * frame.devicePixelRatio()).toPoint());
      return colour.red() > colour.blue() + 50;
    };
    QVERIFY(!hasArrows());
    for (int i = 0; i < 4; ++i) studio.invoke("zoom-in");
    QVERIFY(hasArrows());
  }

  void aPatternFollowsItsSliders() {
    Studio studio;
    studio.invoke("pattern-disc");
    studio.find("pattern-contrast").setFocus();
    studio.press(Qt::Key_End);
    const cv::Mat shown = studio.shown();
    QCOMPARE(shown.at<cv::Vec3b>(128, 128)[0], 255);
    QVERIFY(shown.at<cv::Vec3b>(5, 5)[0] <= 1);
  }

  void thePlanNamesWhatIsFusedAndRacesTheBackEnds() {
    Studio studio({"resources/samples/coffee.png"});
    studio.invoke("recipe-canny");
    studio.invoke("plan");
    // 600 x 400 pixels, of which three bytes go in and one comes out.
    VERIFY_CONTAINS(studio.find("passes").accessibleDescription(),
                    "Gray + Blur + Gradient + Thin + Edges: Fused: 960.0 kB");
    studio.clickButton("Time the CPU and the GPU");
    QTRY_VERIFY_WITH_TIMEOUT(studio.find<QLabel>("race").text().startsWith("CPU: "), 60000);
    VERIFY_CONTAINS(studio.find<QLabel>("race").text(),
                    QString::fromStdString(whyNoCuda().value_or("equal in every pixel")));
  }

  void aClickExplainsWithAnyToolInHand() {
    Studio studio({kCoins});
    studio.invoke("region");
    studio.invoke("explain");
    studio.click(studio.viewer(), studio.placeOf({40, 50}));
    QCOMPARE(studio.session().marks().explained, QPoint(40, 50));
  }

  void everyStepOfEveryLessonPlaysAndTheUsersWorkComesBack() {
    Studio studio({kSmall, kCoins});
    studio.type(studio.control<QLineEdit>("high"), "200");
    const Recipe own = studio.recipe();
    QCOMPARE(ui::Guide::builtinLessons().size(), 6);
    int number = 0;
    for (const Lesson& lesson : ui::Guide::builtinLessons()) {
      studio.invoke(QString("lesson-%1").arg(++number));
      for (const Lesson::Step& step : lesson.steps) {
        QCOMPARE(studio.find<QLabel>("caption-text").text().toStdString(), step.say);
        QVERIFY(!step.invitation.empty() && studio.recipe() == step.recipe);
        QCOMPARE(studio.alert() + errorOf([&] { studio.session().showing().check(); }), "");
        QCOMPARE(studio.session().explanation().has_value(), step.explained.has_value());
        QCOMPARE(studio.session().album().rowCount(), 3);
        studio.clickButton("Next");
      }
    }
    studio.invoke("delete");
    studio.invoke("end-lesson");
    QVERIFY(studio.recipe() == own && studio.session().document().modified());
    QCOMPARE(studio.session().album().rowCount(), 2);
    VERIFY_CONTAINS(studio.session().album().loaded().path, kSmall);
    studio.invoke("undo");
    QVERIFY(studio.recipe() == builtinRecipe(kDefaultRecipe));
  }

  void aTeachersOwnLessonOpensByADrop() {
    Studio studio;
    const std::string lesson =
        "\xEF\xBB\xBF{\"format\": 1,\r\n"
        R"("steps": [{"image": {"file": "mine.png"}, "recipe": "otsu", "say": "<b>Größe"}]})";
    writeAtomically(studio.file("my.lesson").toStdString(), lesson);
    studio.drop({studio.file("my.lesson")});
    VERIFY_CONTAINS(studio.alert(), "mine.png': there is no such file");
    QFile::copy(kCoins, studio.file("mine.png"));
    studio.drop({studio.file("my.lesson")});
    QCOMPARE(studio.find<QLabel>("caption-text").text(), "<b>Größe");
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kCoins, "threshold")), "the mask");
  }

  void aPresentationStepsThroughTheStages() {
    Studio studio({kCoins});
    studio.select("gray");
    studio.invoke("present");
    QVERIFY(studio.window().isFullScreen() && !studio.window().menuBar()->isVisible());
    studio.press(Qt::Key_PageDown);
    QCOMPARE(studio.titles(), {"Blur"});
    const QLabel& caption = studio.find<QLabel>("caption-text");
    VERIFY_CONTAINS(caption.text(), "Gaussian");
    QVERIFY(caption.fontMetrics().height() > 1.5 * studio.window().fontMetrics().height());
    studio.invoke("lesson-1");
    studio.press(Qt::Key_Right);
    VERIFY_CONTAINS(caption.text(), "not equal");
    studio.press(Qt::Key_Escape);
    QVERIFY(!studio.window().isFullScreen() && studio.window().menuBar()->isVisible());
  }

 private:
  static cv::Mat fatesOnShow(Studio& studio) {
    cv::Mat fates;
    studio.session().withResults([&](Backend& backend) {
      fates =
          matOf(backend.download(studio.session().showing().pictureOf(0)->value().image)).clone();
    });
    return fates;
  }
};

const bool kTeachingRegistered = registerSuite<TeachingTest>("teaching");

}  // namespace limen::testing

#include "teaching_test.moc"

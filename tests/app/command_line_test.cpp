#include <opencv2/imgproc.hpp>

#include "core/files/whole_file.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/suite.hpp"

namespace limen::testing {

class CommandLineTest : public QObject {
  Q_OBJECT

 private slots:
  void runWritesTheResultAndReportsIt() {
    Shell shell;
    QCOMPARE(shell.limen({"run", "otsu", "coins.png", "-o", "out", "--json", "--repeat", "3"}), 0);
    QJsonObject line = shell.jsonLine(0);
    QVERIFY(line.take("compute_ms").toDouble() > 0);
    QCOMPARE(QJsonDocument(line).toJson(QJsonDocument::Compact).replace('"', '\''),
             "{'backend':'cpu','height':303,'input':'coins.png','notices':[],'outputs':['out/"
             "coins.threshold.png'],"
             "'page':1,'pixel_size':null,'values':{'threshold.level':107},'width':384}");
    VERIFY_SAME(difference(shell.image("out/coins.threshold.png"),
                           imageOf(matOf(sample("coins.png")) > 107)),
                "the mask");
  }

  void cannyEqualsOpenCvOnEitherBackend_data() {
    QTest::addColumn<QString>("backend");
    QTest::newRow("cpu") << "cpu";
    QTest::newRow("cuda") << "cuda";
  }
  void cannyEqualsOpenCvOnEitherBackend() {
    Shell shell;
    QFETCH(const QString, backend);
    if (backend == "cuda" && !cudaOrSkip()) return;
    QCOMPARE(shell.limen({"run", "canny", "--set", "edges.low=50", "--set", "edges.high=100",
                          "coins.png", "-o", ".", "--backend", backend, "--json"}),
             0);
    QCOMPARE(shell.jsonLine(0)["backend"].toString(), backend);
    cv::Mat blurred;
    cv::Mat edges;
    cv::GaussianBlur(matOf(sample("coins.png")), blurred, {5, 5}, 1.4);
    cv::Canny(blurred, edges, 50, 100, 3, true);
    VERIFY_SAME(difference(shell.image("coins.edges.png"), imageOf(edges)), "the edges");
    QCOMPARE(shell.jsonLine(0)["values"].toObject()["edges.count"].toInt(),
             cv::countNonZero(edges));
  }

  void cudaNeverFallsBackSilently() {
    Shell shell;
    shell.environment.insert("CUDA_VISIBLE_DEVICES", "");
    QCOMPARE(shell.limen({"run", "otsu", "coins.png", "-o", "out", "--backend", "cuda"}), 2);
    VERIFY_CONTAINS(shell.errors, "CUDA cannot be used: ");
    QCOMPARE(shell.limen({"run", "otsu", "coins.png", "-o", "out"}), 0);
    VERIFY_CONTAINS(shell.errors, QRegularExpression("on the CPU .*, because "));
    QCOMPARE(shell.limen({"devices"}), 0);
    VERIFY_CONTAINS(shell.output, "cuda  unavailable: ");
  }

  void outputsAreNamedByStageOutputAndPage() {
    Shell shell;
    shell.put("tests/data/forms/tif_pages.tif", "stack.tif");
    QCOMPARE(shell.limen({"run", "canny", "coins.png", "-o", "all", "--save", "all"}), 0);
    QCOMPARE(shell.filesIn("all"),
             "coins.blur.png coins.edges.png coins.gradient.direction.tif coins.gradient.gx.tif "
             "coins.gradient.gy.tif "
             "coins.gradient.tif coins.gray.png coins.thin.tif");
    QCOMPARE(shell.limen({"run", "tile-otsu", "coins.png", "-o", "tiles", "--format", "tif"}), 0);
    QCOMPARE(shell.filesIn("tiles"), "coins.tiles.levels.tif coins.tiles.tif");
    QCOMPARE(shell.image("tiles/coins.tiles.levels.tif").size(), (Size{12, 10}));
    QCOMPARE(shell.limen({"run", "otsu", "stack.tif", "-o", "pages"}), 0);
    QCOMPARE(shell.filesIn("pages"),
             "stack.p001.threshold.png stack.p002.threshold.png stack.p003.threshold.png");
  }

  void noOutputReplacesAnInputOrAnother() {
    Shell shell;
    shell.put("tests/data/forms/tif_gray4.tif", "coins.tif");
    shell.put("resources/samples/text.png", "coins.png.gray.png");
    QCOMPARE(shell.limen({"run", "gray", ".", "-o", "."}), 0);
    QCOMPARE(shell.filesIn("."),
             "coins.png coins.png-2.gray.png coins.png.gray.gray.png coins.png.gray.png coins.tif "
             "coins.tif.gray.png");
    VERIFY_SAME(difference(shell.image("coins.png.gray.png"), sample("text.png")), "the input");
  }

  void aBadFileStopsNothingAndLeavesNothing() {
    Shell shell;
    shell.put("tests/data/forms/bad_truncated.jpg", "cut.jpg");
    QCOMPARE(
        shell.limen({"run", "otsu", "cut.jpg", "missing.png", "coins.png", "-o", "out", "--json"}),
        1);
    VERIFY_CONTAINS(shell.jsonLine(0)["error"].toString(), "'cut.jpg': it is cut off");
    VERIFY_CONTAINS(shell.jsonLine(1)["error"].toString(), "'missing.png': there is no such file");
    QCOMPARE(shell.filesIn("out"), "coins.threshold.png");
  }

  void aWriteThatFailsLeavesNothing() {
    Shell shell;
    QCOMPARE(shell.limen({"run", "otsu", "coins.png", "-o", "coins.png/out"}), 1);
    VERIFY_CONTAINS(shell.errors, "cannot write in the folder 'coins.png/out'");
    QDir(shell.at(".")).mkpath("out/coins.threshold.png");
    QCOMPARE(shell.limen({"run", "otsu", "coins.png", "-o", "out"}), 1);
    VERIFY_CONTAINS(shell.errors, "cannot write 'out/coins.threshold.png'");
    QCOMPARE(shell.filesIn("out"), "");
  }

  void wrongUsageExitsWithTwoBeforeAnyWork() {
    Shell shell;
    for (const QStringList& mistake : {QStringList{"cany"},
                                       {"canny", "--set", "blur.sigma=99"},
                                       {"canny", "--save", "egdes"},
                                       {"canny", "--set", "edges.low=9", "--set", "edges.high=8"},
                                       {"canny", "--threads", "0"},
                                       {"coins.png"},
                                       {"missing.limen"}}) {
      QCOMPARE(shell.limen(QStringList{"run"} + mistake + QStringList{"coins.png", "-o", "out"}),
               2);
      QVERIFY(!shell.errors.isEmpty() && shell.output.isEmpty() && !QFile::exists(shell.at("out")));
    }
  }

  void aConstantImageHasNoLevel() {
    Shell shell;
    shell.put("tests/data/forms/png_1x1.png", "dot.png");
    QCOMPARE(shell.limen({"run", "edges-and-otsu", "dot.png", "-o", "out", "--json"}), 0);
    QVERIFY(shell.jsonLine(0)["values"].toObject()["threshold.level"].isNull());
    VERIFY_CONTAINS(shell.jsonLine(0)["notices"].toArray().first().toString(), "constant");
  }

  void savedRecipesAndImagesRunAgain() {
    Shell shell;
    QCOMPARE(shell.limen({"recipes", "otsu", "--set", "threshold.level=150"}), 0);
    writeAtomically(shell.at("mine.limen").toStdString(), shell.output.toStdString());
    QCOMPARE(shell.limen({"run", "mine.limen", "coins.png", "-o", "first", "--format", "tif"}), 0);
    QCOMPARE(shell.limen({"run", "first/coins.threshold.tif", "coins.png", "-o", "second"}), 0);
    QCOMPARE(shell.limen({"run", "second/coins.threshold.png", "coins.png", "-o", "third"}), 0);
    VERIFY_SAME(difference(shell.image("third/coins.threshold.png"),
                           imageOf(matOf(sample("coins.png")) > 150)),
                "the third run");
  }

  void objectsGoToATableAndALabelImage() {
    Shell shell;
    QFile::rename(shell.at("coins.png"), shell.at("=1+2.png"));
    QCOMPARE(shell.limen({"run", "otsu-objects", "=1+2.png", "-o", "out"}), 0);
    const QStringList rows =
        QString::fromStdString(readStart(shell.at("out/objects.csv").toStdString(), 1 << 20))
            .split('\n', Qt::SkipEmptyParts);
    QCOMPARE(rows.size(), 1 + 96);
    VERIFY_CONTAINS(rows[1], QRegularExpression(R"(^'=1\+2\.png,1,,,,,objects,1,8792,)"));
    QCOMPARE(cv::norm(matOf(shell.image("out/=1+2.objects.png")), cv::NORM_INF), 96);
  }

  void explainGivesTheFateAsTextOrJson() {
    Shell shell;
    QCOMPARE(shell.limen({"explain", "canny", "coins.png", "5", "250", "--json"}), 0);
    QCOMPARE(shell.jsonLine(0)["fate"].toString(), "below-low");
    QCOMPARE(shell.jsonLine(0)["steps"].toArray().size(), 5);
    QCOMPARE(shell.limen({"explain", "otsu", "coins.png", "155", "127"}), 0);
    VERIFY_CONTAINS(shell.output, "is above the level, 107, so it is foreground");
    QCOMPARE(shell.limen({"explain", "otsu", "coins.png", "384", "0"}), 2);
    VERIFY_CONTAINS(shell.errors, "x runs from 0 to 383");
  }

  void infoNamesWhereThePixelSizeCameFrom() {
    Shell shell;
    shell.put("tests/data/forms/tif_ome_2ch.ome.tif", "cells.tif");
    QCOMPARE(shell.limen({"info", "cells.tif"}), 0);
    QCOMPARE(shell.output,
             "cells.tif: 67 x 45, uint16 gray, 2 pages, pixels of 0.65 x 0.65 um (from OME)\n");
  }

  void sheetsNeedNoDisplayAndKeepNamesAsText() {
    Shell shell;
    QFile::rename(shell.at("coins.png"), shell.at("<b>&.png"));
    for (const char* figure : {"sheet.svg", "sheet.pdf", "sheet.png"})
      QCOMPARE(shell.limen({"sheet", "otsu", "<b>&.png", "-o", figure}), 0);
    const QString svg =
        QString::fromStdString(readStart(shell.at("sheet.svg").toStdString(), 1 << 24));
    for (const char* text :
         {"&lt;b&gt;&amp;.png", "otsu, level 107", "Between-class variance peaks at 107"})
      QVERIFY2(svg.contains(text), text);
    QCOMPARE(readStart(shell.at("sheet.pdf").toStdString(), 5), "%PDF-");
    QCOMPARE(shell.limen({"recipes", "sheet.png"}), 0);
    QCOMPARE(shell.limen({"sheet", "otsu", "<b>&.png", "-o", "sheet.doc"}), 2);
    QCOMPARE(shell.limen({"sheet", "otsu", "missing.png", "-o", "sheet.png"}), 1);
  }
};

const bool kCommandLineRegistered = registerSuite<CommandLineTest>("command_line");

}  // namespace limen::testing

#include "command_line_test.moc"

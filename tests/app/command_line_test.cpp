#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>
#include <opencv2/imgproc.hpp>

#include "core/files/whole_file.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"

namespace limen::testing {

class CommandLineTest : public QObject {
  Q_OBJECT

 private slots:
  void init() {
    folder_ = std::make_unique<QTemporaryDir>();
    QFile::copy("resources/samples/coins.png", at("coins.png"));
  }

  void runWritesTheResultAndReportsIt() {
    QCOMPARE(limen({"run", "otsu", "coins.png", "-o", "out", "--json", "--repeat", "3"}), 0);
    QJsonObject line = jsonLine(0);
    QVERIFY(line.take("compute_ms").toDouble() > 0);
    QCOMPARE(QJsonDocument(line).toJson(QJsonDocument::Compact).replace('"', '\''),
             "{'backend':'cpu','height':303,'input':'coins.png','notices':[],'outputs':['out/"
             "coins.threshold.png'],"
             "'page':1,'pixel_size':null,'values':{'threshold.level':107},'width':384}");
    VERIFY_SAME(
        difference(written("out/coins.threshold.png"), imageOf(matOf(sample("coins.png")) > 107)),
        "the mask");
  }

  void cannyEqualsOpenCvOnEitherBackend_data() {
    QTest::addColumn<QString>("backend");
    QTest::newRow("cpu") << "cpu";
    QTest::newRow("cuda") << "cuda";
  }
  void cannyEqualsOpenCvOnEitherBackend() {
    QFETCH(QString, backend);
    if (backend == "cuda" && !cudaOrSkip()) return;
    QCOMPARE(limen({"run", "canny", "--set", "edges.low=50", "--set", "edges.high=100", "coins.png",
                    "-o", ".", "--backend", backend, "--json"}),
             0);
    QCOMPARE(jsonLine(0)["backend"].toString(), backend);
    cv::Mat blurred;
    cv::Mat edges;
    cv::GaussianBlur(matOf(sample("coins.png")), blurred, {5, 5}, 1.4);
    cv::Canny(blurred, edges, 50, 100, 3, true);
    VERIFY_SAME(difference(written("coins.edges.png"), imageOf(edges)), "the edges");
    QCOMPARE(jsonLine(0)["values"].toObject()["edges.count"].toInt(), cv::countNonZero(edges));
  }

  void cudaNeverFallsBackSilently() {
    environment_.insert("CUDA_VISIBLE_DEVICES", "");
    QCOMPARE(limen({"run", "otsu", "coins.png", "-o", "out", "--backend", "cuda"}), 2);
    VERIFY_CONTAINS(errors_, "CUDA cannot be used: ");
    QCOMPARE(limen({"run", "otsu", "coins.png", "-o", "out"}), 0);
    VERIFY_CONTAINS(errors_, QRegularExpression("on the CPU .*, because "));
    QCOMPARE(limen({"devices"}), 0);
    VERIFY_CONTAINS(output_, "cuda  unavailable: ");
    environment_.remove("CUDA_VISIBLE_DEVICES");
  }

  void outputsAreNamedByStageOutputAndPage() {
    QFile::copy("tests/data/forms/tif_pages.tif", at("stack.tif"));
    QCOMPARE(limen({"run", "canny", "coins.png", "-o", "all", "--save", "all"}), 0);
    QCOMPARE(filesIn("all"),
             "coins.blur.png coins.edges.png coins.gradient.direction.tif coins.gradient.gx.tif "
             "coins.gradient.gy.tif "
             "coins.gradient.tif coins.gray.png coins.thin.tif");
    QCOMPARE(limen({"run", "tile-otsu", "coins.png", "-o", "tiles", "--format", "tif"}), 0);
    QCOMPARE(filesIn("tiles"), "coins.tiles.levels.tif coins.tiles.tif");
    QCOMPARE(written("tiles/coins.tiles.levels.tif").size(), (Size{12, 10}));
    QCOMPARE(limen({"run", "otsu", "stack.tif", "-o", "pages"}), 0);
    QCOMPARE(filesIn("pages"),
             "stack.p001.threshold.png stack.p002.threshold.png stack.p003.threshold.png");
  }

  void noOutputReplacesAnInputOrAnother() {
    QFile::copy("tests/data/forms/tif_gray4.tif", at("coins.tif"));
    QFile::copy("resources/samples/text.png", at("coins.png.gray.png"));
    QCOMPARE(limen({"run", "gray", ".", "-o", "."}), 0);
    QCOMPARE(filesIn("."),
             "coins.png coins.png-2.gray.png coins.png.gray.gray.png coins.png.gray.png coins.tif "
             "coins.tif.gray.png");
    VERIFY_SAME(difference(written("coins.png.gray.png"), sample("text.png")), "the input");
  }

  void aBadFileStopsNothingAndLeavesNothing() {
    QFile::copy("tests/data/forms/bad_truncated.jpg", at("cut.jpg"));
    QCOMPARE(limen({"run", "otsu", "cut.jpg", "missing.png", "coins.png", "-o", "out", "--json"}),
             1);
    VERIFY_CONTAINS(jsonLine(0)["error"].toString(), "'cut.jpg': it is cut off");
    VERIFY_CONTAINS(jsonLine(1)["error"].toString(), "'missing.png': there is no such file");
    QCOMPARE(filesIn("out"), "coins.threshold.png");
  }

  void aWriteThatFailsLeavesNothing() {
    QCOMPARE(limen({"run", "otsu", "coins.png", "-o", "coins.png/out"}), 1);
    VERIFY_CONTAINS(errors_, "cannot write in the folder 'coins.png/out'");
    QDir(at(".")).mkpath("out/coins.threshold.png");
    QCOMPARE(limen({"run", "otsu", "coins.png", "-o", "out"}), 1);
    VERIFY_CONTAINS(errors_, "cannot write 'out/coins.threshold.png'");
    QCOMPARE(filesIn("out"), "");
  }

  void wrongUsageExitsWithTwoBeforeAnyWork() {
    for (const QStringList& mistake : {QStringList{"cany"},
                                       {"canny", "--set", "blur.sigma=99"},
                                       {"canny", "--save", "egdes"},
                                       {"canny", "--set", "edges.low=9", "--set", "edges.high=8"},
                                       {"canny", "--threads", "0"},
                                       {"coins.png"},
                                       {"missing.limen"}}) {
      QCOMPARE(limen(QStringList{"run"} + mistake + QStringList{"coins.png", "-o", "out"}), 2);
      QVERIFY(!errors_.isEmpty() && output_.isEmpty() && !QFile::exists(at("out")));
    }
  }

  void aConstantImageHasNoLevel() {
    QFile::copy("tests/data/forms/png_1x1.png", at("dot.png"));
    QCOMPARE(limen({"run", "edges-and-otsu", "dot.png", "-o", "out", "--json"}), 0);
    QVERIFY(jsonLine(0)["values"].toObject()["threshold.level"].isNull());
    VERIFY_CONTAINS(jsonLine(0)["notices"].toArray().first().toString(), "constant");
  }

  void savedRecipesAndImagesRunAgain() {
    QCOMPARE(limen({"recipes", "otsu", "--set", "threshold.level=150"}), 0);
    writeAtomically(at("mine.limen").toStdString(), output_.toStdString());
    QCOMPARE(limen({"run", "mine.limen", "coins.png", "-o", "first", "--format", "tif"}), 0);
    QCOMPARE(limen({"run", "first/coins.threshold.tif", "coins.png", "-o", "second"}), 0);
    QCOMPARE(limen({"run", "second/coins.threshold.png", "coins.png", "-o", "third"}), 0);
    VERIFY_SAME(
        difference(written("third/coins.threshold.png"), imageOf(matOf(sample("coins.png")) > 150)),
        "the third run");
  }

  void objectsGoToATableAndALabelImage() {
    QFile::rename(at("coins.png"), at("=1+2.png"));
    QCOMPARE(limen({"run", "otsu-objects", "=1+2.png", "-o", "out"}), 0);
    const QStringList rows =
        QString::fromStdString(readStart(at("out/objects.csv").toStdString(), 1 << 20))
            .split('\n', Qt::SkipEmptyParts);
    QCOMPARE(rows.size(), 1 + 96);
    VERIFY_CONTAINS(rows[1], QRegularExpression(R"(^'=1\+2\.png,1,,objects,1,8792,)"));
    QCOMPARE(cv::norm(matOf(written("out/=1+2.objects.png")), cv::NORM_INF), 96);
  }

  void infoNamesWhereThePixelSizeCameFrom() {
    QFile::copy("tests/data/forms/tif_ome_2ch.ome.tif", at("cells.tif"));
    QCOMPARE(limen({"info", "cells.tif"}), 0);
    QCOMPARE(output_,
             "cells.tif: 67 x 45, uint16 gray, 2 pages, pixels of 0.65 x 0.65 um (from OME)\n");
  }

  void sheetsNeedNoDisplayAndKeepNamesAsText() {
    QFile::rename(at("coins.png"), at("<b>&.png"));
    for (const char* figure : {"sheet.svg", "sheet.pdf", "sheet.png"})
      QCOMPARE(limen({"sheet", "otsu", "<b>&.png", "-o", figure}), 0);
    const QString svg = QString::fromStdString(readStart(at("sheet.svg").toStdString(), 1 << 24));
    for (const char* text :
         {"&lt;b&gt;&amp;.png", "otsu, level 107", "Between-class variance peaks at 107"})
      QVERIFY2(svg.contains(text), text);
    QCOMPARE(readStart(at("sheet.pdf").toStdString(), 5), "%PDF-");
    QCOMPARE(limen({"recipes", "sheet.png"}), 0);
    QCOMPARE(limen({"sheet", "otsu", "<b>&.png", "-o", "sheet.doc"}), 2);
    QCOMPARE(limen({"sheet", "otsu", "missing.png", "-o", "sheet.png"}), 1);
  }

 private:
  QString at(const QString& name) const { return folder_->filePath(name); }
  Image written(const QString& name) const { return readImage(at(name).toStdString()); }
  QString filesIn(const QString& name) const {
    return QDir(at(name)).entryList(QDir::Files | QDir::Hidden, QDir::Name).join(' ');
  }
  QJsonObject jsonLine(int index) const {
    return QJsonDocument::fromJson(output_.section('\n', index, index).toUtf8()).object();
  }

  int limen(const QStringList& arguments) {
    QProcess process;
    environment_.remove("DISPLAY");
    process.setProcessEnvironment(environment_);
    process.setWorkingDirectory(folder_->path());
    process.start(QCoreApplication::applicationDirPath() + "/limen", arguments);
    process.waitForFinished(-1);
    output_ = process.readAllStandardOutput();
    errors_ = process.readAllStandardError();
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
  }

  std::unique_ptr<QTemporaryDir> folder_;
  QProcessEnvironment environment_ = QProcessEnvironment::systemEnvironment();
  QString output_;
  QString errors_;
};

const bool kCommandLineRegistered = registerSuite<CommandLineTest>("command_line");

}  // namespace limen::testing

#include "command_line_test.moc"

#include "core/files/whole_file.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class ExportTest : public QObject {
  Q_OBJECT

 private slots:
  void programsGiveTheSamePixels_data() {
    QTest::addColumn<QString>("language");
    QTest::addColumn<QString>("recipe");
    QTest::addColumn<QStringList>("settings");
    QTest::addColumn<QStringList>("images");
    const QStringList all{"resources/samples/coffee.png", "resources/samples/coins.png",
                          "tests/data/forms/png_rgba.png", "tests/data/forms/png_1x1.png"};
    const auto json = [](const std::vector<std::string>& types,
                         const std::vector<std::string>& settings) {
      return QString::fromStdString(toJson(lineOf(types, settings)));
    };
    for (const char* language : {"python", "cpp"}) {
      QTest::addRow("%s canny", language) << language << "canny" << QStringList() << all;
      QTest::addRow("%s otsu", language)
          << language << "otsu"
          << QStringList{"--set", "gray.weights=bt709", "--set", "threshold.foreground=dark"}
          << all + QStringList{"tests/data/forms/png_rgb16.png", "tests/data/forms/png_exif6.png"};
      QTest::addRow("%s masks", language)
          << language
          << json({"crop", "median", "clahe", "invert", "threshold", "morphology", "fill", "border",
                   "small", "objects"},
                  {"crop.left=7", "crop.height=250", "threshold.method=li",
                   "threshold.foreground=auto", "objects.min_area=30"})
          << QStringList{"--freeze", "coins.png"} << QStringList{"resources/samples/coins.png"};
      QTest::addRow("%s wide", language)
          << language
          << json({"local", "logic", "gradient", "thin", "edges", "page"},
                  {"gray.weights=mean", "local.method=mean", "local.offset=2.5",
                   "local.foreground=bright", "gradient.aperture=7", "gradient.norm=l1"})
          << QStringList() << all;
    }
  }
  void programsGiveTheSamePixels() {
    QFETCH(const QString, language);
    QFETCH(QString, recipe);
    QFETCH(const QStringList, settings);
    QFETCH(const QStringList, images);
    Shell shell;
    if (recipe.startsWith('{'))
      writeAtomically(shell.at("mine.limen").toStdString(),
                      std::exchange(recipe, "mine.limen").toStdString());
    QCOMPARE(shell.limen(QStringList{"export", recipe, "--to", language} + settings), 0);
    const bool frozen = settings.contains("--freeze");
    QCOMPARE(shell.output.contains("Frozen"), frozen);
    const QString source = shell.at(language == "cpp" ? "program.cpp" : "program.py");
    writeAtomically(source.toStdString(), shell.output.toStdString());
    QStringList command{LIMEN_PYTHON, source};
    if (language == "cpp") {
      command = QStringList{shell.at("program")};
      QCOMPARE(execute(QString(LIMEN_COMPILE).split(' ').replaceInStrings("SOURCE", source)
                       << "-o" << command[0]),
               0);
    } else if (!QFile::exists(LIMEN_PYTHON)) {
      QSKIP("There is no Python with OpenCV: ./run test makes one");
    }
    for (const QString& image : images) {
      QCOMPARE(execute(command + QStringList{image, shell.at("theirs.png")}), 0);
      QCOMPARE(shell.limen(QStringList{"run", recipe, QFileInfo(image).absoluteFilePath(), "-o",
                                       "out", "--json"} +
                           (frozen ? QStringList() : settings)),
               0);
      VERIFY_SAME(difference(shell.image("theirs.png"),
                             shell.image(shell.jsonLine(0).value("outputs")[0].toString())),
                  image.toStdString());
    }
  }

  void whatOpenCvCannotDoIsRefusedByName() {
    Shell shell;
    QCOMPARE(shell.limen({"export", "tile-otsu", "--to", "cpp"}), 2);
    VERIFY_CONTAINS(shell.errors, QRegularExpression("stage 'tiles' .* limen::Pipeline"));
    QCOMPARE(shell.limen({"export", "otsu", "--set", "threshold.method=yen", "--to", "python"}), 2);
    VERIFY_CONTAINS(shell.errors, "--freeze");
    QCOMPARE(shell.limen({"export", "gray", "--to", "python"}), 0);
    QVERIFY(!shell.output.contains("def canny"));
  }

 private:
  static int execute(const QStringList& command) {
    return QProcess::execute(command[0], command.mid(1));
  }
};

const bool kExportRegistered = registerSuite<ExportTest>("export");

}  // namespace limen::testing

#include "export_test.moc"

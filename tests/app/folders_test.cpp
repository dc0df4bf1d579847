#include <csignal>

#include "core/files/image_file.hpp"
#include "core/files/whole_file.hpp"
#include "core/files/write_image.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/table.hpp"

namespace limen::testing {

class FoldersTest : public QObject {
  Q_OBJECT

 private slots:
  void subFoldersAreMirroredInNaturalOrder() {
    Shell shell;
    for (const char* name : {"b10.png", "b9.png", "well/a.png", ".hidden.png", ".git/c.png"})
      shell.put("resources/samples/coins.png", QString("in/") + name);
    shell.put("README.md", "in/notes.txt");
    shell.put("tests/data/forms/bad_truncated.jpg", "in/b9z.jpg");
    QFile::link(shell.at("in"), shell.at("in/well/loop"));
    for (int pass = 0; pass < 2; ++pass) {
      QCOMPARE(shell.limen({"run", "otsu", "in", "-r", "-o", "in/out"}), 1);
      QCOMPARE(columnOf(shell, "in/out/summary.csv", "input"),
               "in/b9.png in/b9z.jpg in/b10.png in/well/a.png");
      QCOMPARE(columnOf(shell, "in/out/summary.csv", "threshold.level"), "107  107 107");
      VERIFY_CONTAINS(columnOf(shell, "in/out/summary.csv", "error"), "cut off");
      QCOMPARE(shell.filesIn("in/out/well"), "a.threshold.png");
    }
  }

  void threadsAndBackEndsChangeNoByte_data() {
    QTest::addColumn<QString>("backend");
    QTest::newRow("cpu") << "cpu";
    QTest::newRow("cuda") << "cuda";
  }
  void threadsAndBackEndsChangeNoByte() {
    QFETCH(const QString, backend);
    if (backend == "cuda" && !cudaOrSkip()) return;
    Shell shell;
    fill(shell);
    QCOMPARE(shell.limen(counting("one") + QStringList{"--threads", "1"}), 0);
    QCOMPARE(shell.limen(counting("many") + QStringList{"--threads", "7", "--backend", backend}),
             0);
    QCOMPARE(contentsOf(shell, "many"), contentsOf(shell, "one"));
  }

  void resumingEndsWithTheBytesOfAnUnbrokenRun_data() {
    QTest::addColumn<int>("signal");
    QTest::addColumn<int>("status");
    QTest::newRow("killed") << SIGKILL << -1;
    QTest::newRow("Ctrl-C") << SIGINT << 130;
    QTest::newRow("full disk") << 0 << 1;
  }
  void resumingEndsWithTheBytesOfAnUnbrokenRun() {
    QFETCH(const int, signal);
    QFETCH(const int, status);
    Shell shell;
    fill(shell);
    QCOMPARE(shell.limen(counting("whole")), 0);
    if (signal == 0) {
      shell.start(counting("broken"), "-f 20");
    } else {
      // The repeats keep it at work long after its first line.
      shell.start(counting("broken") + QStringList{"--json", "--repeat", "50", "--threads", "1"});
      QVERIFY(shell.process.waitForReadyRead(-1));
      kill(static_cast<pid_t>(shell.process.processId()), signal);
    }
    QCOMPARE(shell.finish(), status);
    QVERIFY(!QFile::exists(shell.at("broken/objects.csv")));
    QCOMPARE(shell.limen(counting("broken") + QStringList{"--resume", "--json"}), 0);
    QVERIFY(shell.jsonLine(0)["kept"].toBool());
    VERIFY_CONTAINS(shell.output, "\"cpu\"");
    QCOMPARE(contentsOf(shell, "broken"), contentsOf(shell, "whole"));
  }

  void resumingRedoesOnlyWhatIsMissingOrStale() {
    Shell shell;
    fill(shell);
    QCOMPARE(shell.limen(counting("out")), 0);
    shell.put("resources/samples/text.png", "in/2.png");
    QFile::remove(shell.at("out/5.objects.png"));
    QCOMPARE(shell.limen(counting("out") << "--resume"), 0);
    VERIFY_CONTAINS(shell.errors, QRegularExpression("\n2 done .* 13 kept"));
    QCOMPARE(shell.limen(counting("fresh")), 0);
    QCOMPARE(contentsOf(shell, "out"), contentsOf(shell, "fresh"));
  }

  void anotherRecipesResultsNeedOverwrite() {
    Shell shell;
    const QStringList first{"run", "otsu", "coins.png", "-o", "out"};
    const QStringList second = first + QStringList{"--set", "threshold.level=50"};
    QCOMPARE(shell.limen(first), 0);
    const auto before = contentsOf(shell, "out");
    for (const QStringList& more : {QStringList(), {"--resume"}}) {
      QCOMPARE(shell.limen(second + more), 2);
      VERIFY_CONTAINS(shell.errors, "--overwrite");
      QCOMPARE(contentsOf(shell, "out"), before);
    }
    QCOMPARE(shell.limen(second + QStringList{"--overwrite"}), 0);
    QCOMPARE(columnOf(shell, "out/summary.csv", "threshold.level"), "50");
    QCOMPARE(shell.limen({"run", "canny", "coins.png", "-o", "out"}), 0);
    QCOMPARE(columnOf(shell, "out/summary.earlier.csv", "threshold.level"), "50");
  }

  void shardsMergeIntoTheTablesOfOneRun() {
    Shell shell;
    fill(shell);
    QCOMPARE(shell.limen(counting("whole")), 0);
    const auto shard = [&](const char* which) {
      return shell.limen(counting("parts") << "--shard" << which);
    };
    QCOMPARE(shard("1/4"), 0);
    QCOMPARE(shard("4/4"), 0);
    QCOMPARE(shell.limen({"merge", "parts"}), 1);
    VERIFY_CONTAINS(shell.errors, "shards 2-3 of 4 are missing");
    QCOMPARE(shard("2/4"), 0);
    QCOMPARE(shard("3/4"), 0);
    QCOMPARE(shell.limen({"merge", "parts"}), 0);
    auto merged = contentsOf(shell, "parts");
    merged.removeIf([](const std::pair<const QString&, QByteArray&>& file) {
      return file.first.contains(".shard-");
    });
    QCOMPARE(merged, contentsOf(shell, "whole"));
    QCOMPARE(shard("0/4"), 2);
  }

  void tablesNamePositionsAndUnits() {
    Shell shell;
    shell.put("tests/data/forms/tif_ome_2ch.ome.tif", "größe.tif");
    QCOMPARE(shell.limen({"run", "otsu-objects", "größe.tif", "-o", "out"}), 0);
    // Without the mark, spreadsheets read UTF-8 as a local code page.
    QVERIFY(shell.read("out/objects.csv").startsWith("\xEF\xBB\xBFinput,"));
    QCOMPARE(columnOf(shell, "out/summary.csv", "channel"), "1 2");
    const TableRow object = readTable(shell.at("out/objects.csv")).first();
    QVERIFY(std::abs(object["area_um2"].toDouble() / object["area_px"].toDouble() - 0.65 * 0.65) <
            1e-5);
  }

  void objectsAreOutlinedAndScored() {
    Shell shell;
    QCOMPARE(shell.limen({"run", "count", "coins.png", "-o", "out", "--outlines", "svg,geojson"}),
             0);
    QCOMPARE(QJsonDocument::fromJson(shell.read("out/coins.objects.geojson"))["features"]
                 .toArray()
                 .size(),
             24);
    QCOMPARE(shell.read("out/coins.objects.svg").count("<path"), 24);
    shell.put(shell.at("out/coins.objects.png"), "truth/coins_labels.png");
    QCOMPARE(shell.limen({"run", "count", "coins.png", "-o", "scored", "--reference", "truth"}), 0);
    QCOMPARE(columnOf(shell, "scored/summary.csv", "score.object_f1"), "1");
  }

  void noInputIsScoredAgainstAnothersReference() {
    for (const QString folder : {"truth", "in"}) {
      Shell shell;
      QCOMPARE(shell.limen({"run", "otsu", "coins.png", "-o", "out"}), 0);
      const auto scoreOfFirst = [&] {
        shell.limen({"run", "edges-and-otsu", "in/a.png", "-o", "scored", "--overwrite",
                     "--reference", folder});
        return columnOf(shell, "scored/summary.csv", "score.dice");
      };
      for (const char* name : {"in/a.png", "in/a_2.png"}) shell.put(shell.at("coins.png"), name);
      shell.put(shell.at("coins.png"), folder + "/a_2_labels.png");
      QCOMPARE(scoreOfFirst(), "");
      VERIFY_CONTAINS(shell.errors, "no reference");
      shell.put(shell.at("out/coins.threshold.png"), folder + "/a_cp_masks.png");
      QCOMPARE(scoreOfFirst(), "1");
      shell.put(shell.at("coins.png"), folder + "/a_cp_masks.png");
      shell.put(shell.at("out/coins.threshold.png"), folder + "/a_labels.png");
      shell.put(shell.at("coins.png"), folder + "/a_labels_old.png");
      QCOMPARE(scoreOfFirst(), "1");
    }
  }

  void whatIsSavedIsScored() {
    Shell shell;
    QCOMPARE(shell.limen({"run", "edges-and-otsu", "coins.png", "-o", "out"}), 0);
    QCOMPARE(shell.limen({"run", "edges-and-otsu", "coins.png", "-o", "scored", "--save", "edges",
                          "--reference", "out/coins.edges.png"}),
             0);
    QCOMPARE(columnOf(shell, "scored/summary.csv", "score.dice"), "1");
  }

  void aFailureInAStackNamesItsPage() {
    Shell shell;
    shell.put("tests/data/forms/tif_pages.tif", "stack.tif");
    QCOMPARE(shell.limen({"run", "otsu", "stack.tif", "-o", "out", "--reference", "coins.png"}), 1);
    VERIFY_CONTAINS(shell.errors, "page 2: cannot process");
  }

  void aPageIsSavedInOneBitWithItsResolution() {
    Shell shell;
    const Image scan = sample("text.png");
    Output{scan, OutputFormat::Png, {PixelSize{25400.0 / 300, 25400.0 / 300, "um", {}}, {}}}.write(
        shell.at("scan.png").toStdString());
    for (const char* format : {"png", "tif"}) {
      QCOMPARE(shell.limen({"run", "document", "scan.png", "-o", "out", "--format", format}), 0);
      const Page page =
          ImageFile(shell.at(QString("out/scan.page.") + format).toStdString()).read(0);
      QCOMPARE(qRound(25400 / page.info.pixelSize.value_or(PixelSize{1, 1, {}, {}}).x), 300);
      QVERIFY(cv::mean(matOf(page.image))[0] > 200);
    }
    VERIFY_SAME(difference(shell.image("out/scan.page.tif"), shell.image("out/scan.page.png")),
                "the page");
    constexpr int kPngDepthAt = 24;
    QCOMPARE(shell.read("out/scan.page.png").at(kPngDepthAt), 1);
    QVERIFY(shell.read("out/scan.page.tif")
                .contains(QByteArray::fromHex("0301 0300 01000000 0400")));  // Group 4.
  }

  void aHugeImageIsRefusedFromItsHeader() {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    QSKIP("Sanitizers cannot start under a limit on address space");
#endif
    Shell shell;
    writeAtomically(shell.at("huge.pgm").toStdString(),
                    "P5 100000 100000 255\n" + std::string(99, 'x'));
    QCOMPARE(shell.limen({"run", "otsu", "huge.pgm", "coins.png", "-o", "out", "--threads", "2"},
                         "-v 2000000"),
             1);
    VERIFY_CONTAINS(shell.errors, QRegularExpression("'huge.pgm': .*100000"));
    QCOMPARE(shell.filesIn("out"), "coins.threshold.png");
  }

 private:
  /// 15 pages of unlike sizes.
  static void fill(const Shell& shell) {
    const QStringList samples{"coins", "cell", "text"};
    for (int i = 0; i < 12; ++i)
      shell.put("resources/samples/" + samples[i % 3] + ".png", QString("in/%1.png").arg(i));
    shell.put("tests/data/forms/tif_pages.tif", "in/stack.tif");
  }

  static QStringList counting(const QString& folder) {
    return {"run", "count", "in", "-o", folder};
  }

  /// All but the journals, which note when the inputs were changed.
  static QMap<QString, QByteArray> contentsOf(const Shell& shell, const QString& folder) {
    QMap<QString, QByteArray> contents;
    for (const QString& name : QDir(shell.at(folder)).entryList(QDir::Files | QDir::Hidden)) {
      if (!name.startsWith(".limen-journal")) contents[name] = shell.read(folder + '/' + name);
    }
    return contents;
  }

  static QString columnOf(const Shell& shell, const QString& table, const QString& column) {
    QStringList values;
    for (const TableRow& row : readTable(shell.at(table))) values << row[column];
    return values.join(' ');
  }
};

const bool kFoldersRegistered = registerSuite<FoldersTest>("folders");

}  // namespace limen::testing

#include "folders_test.moc"

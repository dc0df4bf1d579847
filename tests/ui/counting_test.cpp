#include <QHeaderView>
#include <QLabel>
#include <QListView>
#include <QTableView>

#include "core/files/whole_file.hpp"
#include "core/files/write_image.hpp"
#include "core/recipe/editing.hpp"
#include "tests/support/table.hpp"
#include "tests/ui/expectations.hpp"
#include "ui/model/text.hpp"

namespace limen::testing {

class CountingTest : public QObject {
  Q_OBJECT

 private slots:
  void theTableAndTheImageAreLinked() {
    Studio studio({kCoins});
    studio.invoke("recipe-count");
    auto& table = studio.find<QTableView>("objects");
    QCOMPARE(table.model()->rowCount(), 24);
    const auto& objects = studio.session().census()->table.inPixels;
    const auto largest = std::ranges::max_element(objects, {}, &Measures::area);
    sortByArea(studio, table);
    sortByArea(studio, table);
    QCOMPARE(table.model()->index(0, 1).data().toString().remove(u'\u202F').toDouble(),
             largest->area);

    const cv::Mat before = studio.shown();
    studio.click(*table.viewport(), table.visualRect(table.model()->index(0, 1)).center());
    QCOMPARE(studio.session().marks().object, largest - objects.begin());
    cv::Mat changed;
    cv::cvtColor(studio.shown() != before, changed, cv::COLOR_RGB2GRAY);
    std::vector<cv::Point> pixels;
    cv::findNonZero(changed, pixels);
    cv::Rect lit;
    for (const cv::Point pixel : pixels) lit |= cv::Rect(pixel, cv::Size(1, 1));
    QVERIFY(lit.contains(cv::Point2d(largest->centroidX, largest->centroidY)) && lit.width < 100);

    studio.click(studio.viewer(),
                 studio.placeOf(QPointF(objects[6].centroidX, objects[6].centroidY).toPoint()));
    QCOMPARE(table.selectionModel()->selectedRows().value(0).data().toString(), "7");
  }

  void numbersReadAlikeInEveryLocale() {
    const auto restore = qScopeGuard([usual = QLocale()] { QLocale::setDefault(usual); });
    QLocale::setDefault(QLocale(QLocale::German));
    QCOMPARE(ui::figureText(1444213, {}), u"1\u202F444\u202F213");
    QCOMPARE(ui::figureText(1.444, {}), "1.444");
    QCOMPARE(ui::numberText(1444213), "1444213");
    QCOMPARE(ui::durationText(0.44), "0.44 ms");
  }

  void theDecimalsOfAColumnLineUp() {
    Studio studio({kCoins});
    studio.invoke("recipe-count");
    const QAbstractItemModel& table = *studio.find<QTableView>("objects").model();
    const auto decimalsIn = [&](double Measures::* member) {
      const auto at = std::ranges::find(measurements(), member, &Measurement::member);
      const int column = 1 + static_cast<int>(at - measurements().begin());
      QSet<qsizetype> counts;
      for (int row = 0; row < table.rowCount(); ++row)
        counts << table.index(row, column).data().toString().section('.', 1).size();
      return counts;
    };
    QCOMPARE(decimalsIn(&Measures::area), QSet<qsizetype>{0});
    QCOMPARE(decimalsIn(&Measures::centroidX), QSet<qsizetype>{1});
    QCOMPARE(decimalsIn(&Measures::solidity), QSet<qsizetype>{4});
  }

  void aHundredThousandObjectsSort() {
    Studio studio;
    cv::Mat dots(1000, 1600, CV_8U, cv::Scalar(0));
    for (int i = 0; i < 100000; ++i)
      dots(cv::Rect(i % 400 * 4, i / 400 * 4, 2, i == 77777 ? 1 : 2)) = 200;
    studio.drop({saved(studio, "dots.png", dots)});
    studio.invoke("recipe-otsu-objects");
    auto& table = studio.find<QTableView>("objects");
    QCOMPARE(table.model()->rowCount(), 100000);
    sortByArea(studio, table);
    QCOMPARE(table.model()->index(0, 0).data().toString().remove(u'\u202F'), "77778");
  }

  void theCountCurveIsTrueAndSetsTheLevel() {
    Studio studio({kCoins});
    studio.invoke("recipe-otsu-objects");
    const auto points = studio.session().countCurve().value_or(ui::CountCurve{}).points;
    QVERIFY(points.size() > 20);
    const auto countAbove = [](double level) {
      cv::Mat labels;
      return cv::connectedComponents(matOf(readImage(kCoins)) > level, labels) - 1;
    };
    for (const auto& [level, count] : points) QCOMPARE(count, countAbove(level));
    studio.click(studio.find("counts"));
    QCOMPARE(studio.session().census()->table.size(),
             countAbove(settingOf(studio, "threshold", "level").value_or(-1)));
  }

  void aNoticeSqueezesNeitherItsTextNorTheSelectedCard() {
    Studio studio;
    studio.window().resize(1280, 560);
    studio.drop({saved(studio, "spots.png", darkSpots())});
    studio.invoke("recipe-otsu-objects");
    auto& notice = studio.find<ui::Banner>("notice");
    QCOMPARE_GT(2 * notice.findChild<QLabel*>()->width(), notice.width());

    studio.invoke("recipe-count");
    studio.select("objects");
    dropDish(studio);
    auto& list = studio.find<QListView>("stages");
    QVERIFY(list.viewport()->rect().contains(list.visualRect(studio.card("objects"))));
  }

  void noWrappedTextIsCutOff() {
    Studio studio({kCoins});
    studio.invoke("recipe-count");
    for (const Stage& stage : studio.recipe().stages) {
      studio.select(stage.id);
      QCOMPARE(textsCutOff(studio), {});
    }
    dropDish(studio);
    for (int width = 1280; width > 1000; width -= 40) {
      QCOMPARE(textsCutOff(studio), {});
      studio.window().resize(width, 720);
      studio.settle();
    }
  }

  void eachNoticesFixGivesTheRightObjects() {
    cv::Mat noise(200, 200, CV_8U);
    cv::RNG(1).fill(noise, cv::RNG::NORMAL, 100, 8);
    for (const auto& [image, words, fix, objects] :
         {std::tuple(noise, "no real foreground", "Ignore the Noise", 0),
          {darkSpots(), "probably background", "Swap Foreground and Background", 9},
          {matOf(readImage(kCoins)).clone(), "probably background", "Flatten the Background",
           24}}) {
      Studio studio;
      studio.drop({saved(studio, "image.png", image)});
      studio.invoke("recipe-otsu-objects");
      VERIFY_CONTAINS(studio.find<ui::Banner>("notice").text(), words);
      studio.clickButton(fix);
      const auto& found = studio.session().census()->table.inPixels;
      QCOMPARE(std::ranges::count_if(
                   found, [](const Measures& each) { return each.area > 100 && each.area < 3600; }),
               objects);
      QVERIFY(std::ranges::none_of(found, [](const Measures& each) { return each.area >= 3600; }));
    }
  }

  void allMethodsAreTriedInAGrid() {
    Studio studio({kCoins});
    studio.select("threshold");
    studio.invoke("try-all");
    const QStringList titles = studio.titles();
    QCOMPARE(titles.size(), 9);
    studio.click(
        studio.viewer(),
        studio.placeOf({5, 5}, static_cast<int>(titles.indexOf(QRegularExpression(".*yen.*")))));
    QCOMPARE(figureIn(studio.session().figuresOf("threshold"), "level"), 110);
  }

  void objectsExportAndScoreInTypedUnits() {
    Studio studio({kCoins});
    studio.invoke("recipe-count");
    studio.select("source");
    studio.type(studio.find("pixel-size"), "0.5 um");
    studio.select("objects");
    for (const char* name : {"o.csv", "o.svg", "o.geojson"})
      studio.invoke("export-objects", studio.file(name));
    const QList<TableRow> rows = readTable(studio.file("o.csv"));
    QCOMPARE(rows.size(), 24);
    QCOMPARE(rows[0]["area_um2"].toDouble(), rows[0]["area_px"].toDouble() / 4);
    QVERIFY(readStart(studio.file("o.svg").toStdString(), 200).contains("<svg"));
    QVERIFY(readStart(studio.file("o.geojson").toStdString(), 1 << 20).contains("Polygon"));
    studio.invoke("export", studio.file("labels.png"));
    studio.invoke("open-reference", studio.file("labels.png"));
    QCOMPARE(figureIn(studio.session().figuresOf("score"), "object_f1"), 1);

    QDir(studio.file("")).mkpath("out");
    studio.invoke("run-on-all", studio.file("out"));
    QTRY_VERIFY_WITH_TIMEOUT(studio.find<QLabel>("batch-status").text().startsWith("1 done") &&
                                 QFile::exists(studio.file("out/summary.csv")),
                             60000);
    QCOMPARE(readTable(studio.file("out/summary.csv")).at(0)["score.object_f1"], "1");
    QCOMPARE(readTable(studio.file("out/objects.csv")).size(), 24);
  }

  void aScoreWithoutAReferenceOffersToOpenOne() {
    Studio studio({kCoins});
    studio.invoke("recipe-count");
    studio.select("objects");
    studio.invoke("export", studio.file("labels.png"));
    studio.session().document().edit("Add Score", [](Recipe& recipe) { ensureScore(recipe); });
    studio.settle();
    const auto& notice = studio.find<ui::Banner>("notice");
    studio.chooseWhenAsked(studio.file("labels.png"));
    studio.clickButton("Open Reference…");
    QTRY_COMPARE(figureIn(studio.session().figuresOf("score"), "object_f1"), 1);
    QVERIFY(notice.isHidden());
  }

  void runOnAllShowsOddResultsFirst() {
    Studio studio;
    QDir(studio.file("")).mkpath("in");
    QDir(studio.file("")).mkpath("out");
    for (int i = 0; i < 8; ++i) QFile::copy(kCoins, studio.file(QString("in/%1.png").arg(i)));
    QFile::copy("resources/samples/cell.png", studio.file("in/<b>.png"));
    QFile::copy("tests/data/forms/bad_truncated.jpg", studio.file("in/cut.jpg"));
    studio.drop({studio.file("in")});
    studio.invoke("recipe-count");
    studio.invoke("run-on-all", studio.file("out"));
    QTRY_VERIFY_WITH_TIMEOUT(
        studio.find<QLabel>("batch-status").text().startsWith("9 done, 1 failed"), 60000);
    QCOMPARE(readTable(studio.file("out/summary.csv")).size(), 10);
    auto& list = studio.find<QListView>("results");
    QCOMPARE(list.model()->index(0, 0).data(), "cut.jpg");
    QCOMPARE(list.model()->index(1, 0).data(), "<b>.png");
    studio.click(*list.viewport(), list.visualRect(list.model()->index(1, 0)).center());
    QCOMPARE(studio.session().album().loaded().name, "<b>.png");
    QVERIFY(studio.viewer().isVisible());

    studio.select("blur");
    studio.type(studio.control<QLineEdit>("sigma"), "2");
    studio.invoke("run-on-all", studio.file("out"));
    QTRY_VERIFY_WITH_TIMEOUT(studio.window().parts().offers.text().contains("different recipe"),
                             60000);
  }

 private:
  static cv::Mat darkSpots() {
    cv::Mat spots(200, 200, CV_8U, cv::Scalar(200));
    for (int i = 0; i < 9; ++i)
      cv::circle(spots, {40 + i % 3 * 60, 40 + i / 3 * 60}, 12, 40, cv::FILLED);
    return spots;
  }

  static void dropDish(Studio& studio) {
    cv::Mat dish(700, 900, CV_8U, 15);
    cv::circle(dish, {450, 350}, 330, 180, cv::FILLED);
    studio.drop({saved(studio, "dish.png", dish)});
  }

  static QStringList textsCutOff(Studio& studio) {
    QStringList texts;
    for (const QLabel* label : studio.window().findChildren<QLabel*>()) {
      if (label->isVisible() && label->height() < label->heightForWidth(label->width()))
        texts << label->text();
    }
    return texts;
  }

  static QString saved(const Studio& studio, const QString& name, const cv::Mat& pixels) {
    Output{imageOf(pixels), OutputFormat::Png, {}}.write(studio.file(name).toStdString());
    return studio.file(name);
  }

  static void sortByArea(Studio& studio, const QTableView& table) {
    const QHeaderView& header = *table.horizontalHeader();
    studio.click(*header.viewport(), QPointF(header.sectionViewportPosition(1) + 20, 8));
  }
};

const bool kCountingRegistered = registerSuite<CountingTest>("counting");

}  // namespace limen::testing

#include "counting_test.moc"

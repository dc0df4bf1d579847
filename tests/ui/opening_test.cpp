#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMimeData>

#include "core/files/whole_file.hpp"
#include "tests/ui/expectations.hpp"

namespace limen::testing {

class OpeningTest : public QObject {
  Q_OBJECT

 private slots:
  void aDropShowsEveryStageWithThumbnailAndTime() {
    Studio studio;
    QVERIFY(studio.find("welcome").isVisible());
    studio.drop({kCoins});
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kCoins, "edges")), "the first view");
    QStringList titles{studio.card("source").data().toString()};
    for (const Stage& stage : studio.recipe().stages) {
      const QModelIndex card = studio.card(stage.id);
      titles << card.data().toString();
      QVERIFY(!card.data(Qt::DecorationRole).value<QImage>().isNull());
      VERIFY_CONTAINS(card.data(ui::StageModel::kTime).toString(), " ms");
    }
    QCOMPARE(titles.join(' '), "Source Gray Blur Gradient Thin Edges Threshold");
    QCOMPARE(studio.card("threshold").data(ui::StageModel::kSummary), "otsu, level 107");
  }

  void theEmptyWindowOffersSamples() {
    Studio studio;
    studio.click(studio.find("sample-coins"));
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kCoins, "edges")), "the sample");
    studio.invoke("close-image");
    QVERIFY(studio.find("welcome").isVisible());
  }

  void pixelsFromOtherProgramsGoOverWhite() {
    Studio studio;
    QImage pixels(20, 10, QImage::Format_ARGB32);
    pixels.fill(Qt::transparent);
    pixels.setPixel(3, 4, qRgb(10, 20, 30));
    cv::Mat expected(10, 20, CV_8UC3, cv::Scalar::all(255));
    expected.at<cv::Vec3b>(4, 3) = {10, 20, 30};
    QMimeData data;
    data.setImageData(pixels);
    studio.drop(data);
    VERIFY_SAME(difference(studio.session().album().loaded().source.image(), imageOf(expected)),
                "the drop");

    QApplication::clipboard()->setImage(QImage("tests/data/forms/png_gray16.png"));
    studio.invoke("paste");
    VERIFY_SAME(difference(studio.session().album().loaded().source.image(),
                           readImage("tests/data/forms/png_gray16.png")),
                "the paste");
  }

  void filesOpenFromTheDialogAndAgainFromRecent() {
    {
      Studio studio;
      studio.invoke("open", QFileInfo(kCoins).absoluteFilePath());
      QCOMPARE(studio.session().album().loaded().name, "coins.png");
    }
    Studio later({}, {}, true);
    auto* recent = later.window().findChild<QMenu*>("recent");
    recent->popup({});
    QTest::mouseClick(recent, Qt::LeftButton, {},
                      recent->actionGeometry(recent->actions().front()).center());
    later.settle();
    QCOMPARE(later.session().album().loaded().name, "coins.png");
  }

  void arrowKeysWalkFoldersAndStacksWithOneRecipe() {
    Studio studio;
    QFile::copy(kSmall, studio.file("a10.png"));
    QFile::copy("tests/data/forms/tif_pages.tif", studio.file("a9.tif"));
    studio.drop({studio.file("")});
    studio.select("threshold");
    studio.type(studio.control<QLineEdit>("level"), "90");
    studio.select("threshold");
    QStringList names;
    for (int i = 0; i < 4; ++i) {
      names << studio.session().album().loaded().name;
      studio.press(Qt::Key_Right);
    }
    QCOMPARE(names.join(';'), "a9.tif, page 1;a9.tif, page 2;a9.tif, page 3;a10.png");
    VERIFY_SAME(
        differenceOnScreen(studio.shown(), computed(kSmall, "threshold", {"threshold.level=90"})),
        "the last image");

    auto& filmstrip = studio.find<QListView>("filmstrip");
    const QModelIndex second = filmstrip.model()->index(1, 0);
    QTRY_VERIFY(!second.data(Qt::DecorationRole).value<QImage>().isNull());
    studio.click(*filmstrip.viewport(), filmstrip.visualRect(second).center());
    QCOMPARE(studio.session().album().loaded().name, "a9.tif, page 2");
  }

  void aBadFileChangesNothing() {
    Studio studio({kCoins});
    const cv::Mat before = studio.shown();
    for (const QString name :
         {"bad_truncated.jpg", "bad_text.png", "bad_empty.png", "missing.limen"}) {
      studio.drop({"tests/data/forms/" + name});
      VERIFY_CONTAINS(studio.alert(), name);
      QCOMPARE(studio.session().album().rowCount(), 1);
      VERIFY_SAME(differenceOnScreen(studio.shown(), before), name.toStdString());
    }
  }

  void aFileThatChangesReloads() {
    Studio studio;
    QFile::copy(kCoins, studio.file("live.png"));
    studio.drop({studio.file("live.png")});
    for (const char* next : {kSmall, kCoins}) {
      writeAtomically(studio.file("live.png").toStdString(), readStart(next, 1 << 20));
      QTRY_VERIFY(studio.session().album().loaded().info.size == readImage(next).size());
      studio.settle();
      VERIFY_SAME(differenceOnScreen(studio.shown(), computed(next, "edges")), next);
    }
  }

  void extremeShapesShowInEveryMode() {
    Studio studio;
    for (const QSize size : {QSize(1, 1), QSize(1, 300), QSize(70001, 4)}) {
      QImage pixels(size, QImage::Format_RGB32);
      pixels.fill(qRgb(200, 10, 10));
      QMimeData data;
      data.setImageData(pixels);
      studio.drop(data);
      for (const char* mode : {"grid", "wipe", "difference", "single"}) studio.invoke(mode);
      studio.select("source");
      const QImage frame = studio.viewer().grab().toImage().convertToFormat(QImage::Format_RGB32);
      const auto* colours = reinterpret_cast<const QRgb*>(frame.constBits());
      QVERIFY(std::count(colours, colours + frame.sizeInBytes() / 4, qRgb(200, 10, 10)) > 100);
      QCOMPARE(studio.alert(), "");
    }
  }
};

const bool kOpeningRegistered = registerSuite<OpeningTest>("opening");

}  // namespace limen::testing

#include "opening_test.moc"

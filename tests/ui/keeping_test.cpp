#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QDrag>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QStandardPaths>

#include "core/files/recipe_file.hpp"
#include "core/files/whole_file.hpp"
#include "tests/ui/expectations.hpp"

namespace limen::testing {

/// Exporting, saving, and not losing work.
class KeepingTest : public QObject {
  Q_OBJECT

 private slots:
  void anExportCarriesItsRecipeAndNoPath() {
    Studio studio({kCoins});
    studio.type(studio.control<QLineEdit>("high"), "200");
    const Recipe exported = studio.recipe();
    studio.invoke("zoom-in");
    for (const char* name : {"edges.png", "edges.tif"}) {
      studio.invoke("export", studio.file(name));
      const std::string path = studio.file(name).toStdString();
      VERIFY_SAME(
          difference(readImage(path), imageOf(computed(kCoins, "edges", {"edges.high=200"}))),
          name);
      QCOMPARE(readStart(path, 1 << 24).find("coins"), std::string::npos);
    }
    studio.invoke("recipe-gray");
    studio.drop({studio.file("edges.png")});
    studio.clickButton("Restore Recipe");
    QVERIFY(studio.recipe().stages == exported.stages);
  }

  void allStagesExportWithoutReplacingAnything() {
    Studio studio({kCoins});
    studio.invoke("export-all", studio.file(""));
    studio.invoke("export-all-shown", studio.file(""));
    QCOMPARE(QDir(studio.file("")).entryList(QDir::Files).size(), 2 * 9);
    cv::Mat lengths;
    computed(kCoins, "thin").convertTo(lengths, CV_32F);
    cv::sqrt(lengths, lengths);
    VERIFY_SAME(
        difference(readImage(studio.file("coins.thin.tif").toStdString()), imageOf(lengths)),
        "the ridges");
    VERIFY_SAME(differenceOnScreen(matOf(readImage(studio.file("coins-2.blur.png").toStdString())),
                                   computed(kCoins, "blur")),
                "the blur as shown");
  }

  void aProgramIsExportedWithThisImagesChoicesFrozen() {
    Studio studio({kCoins});
    studio.select("threshold");
    studio.pick(studio.control<QComboBox>("method"), "yen");
    studio.invoke("export-program", studio.file("mine.py"));
    VERIFY_CONTAINS(readStart(studio.file("mine.py").toStdString(), 1 << 20).c_str(),
                    R"(threshold(gray_out, 110, "bright"))");
  }

  void anExportThatCannotWorkSaysWhyAndLeavesNothing() {
    Studio studio({kCoins});
    studio.select("gradient");
    studio.invoke("export", studio.file("gradient.png"));
    VERIFY_CONTAINS(studio.alert(), "PNG cannot hold");
    studio.invoke("export", "/proc/gradient.tif");
    VERIFY_CONTAINS(studio.alert(), "Cannot write '/proc/gradient.tif'");
    QVERIFY(QDir(studio.file("")).isEmpty());
  }

  void theSheetNamesEveryStage() {
    Studio studio({kCoins});
    studio.invoke("export-sheet", studio.file("sheet.svg"));
    const QString svg =
        QString::fromStdString(readStart(studio.file("sheet.svg").toStdString(), 1 << 26));
    QCOMPARE(svg.count("<image"), 7);
    for (const char* text : {"Gradient", "low 64, high 128", "Histogram for Threshold"})
      QVERIFY2(svg.contains(text), text);
  }

  void theViewCopiesAndDragsOut() {
    Studio studio({kSmall});
    const QImage view = studio.viewer().grab().toImage();
    studio.invoke("copy");
    QCOMPARE(QApplication::clipboard()->image(), view);

    QImage dragged;
    QTimer watch;
    connect(&watch, &QTimer::timeout, [&] {
      const auto* drag = studio.viewer().findChild<QDrag*>();
      if (drag == nullptr) return;
      dragged.load(drag->mimeData()->urls().value(0).toLocalFile());
      QDrag::cancel();
    });
    watch.start(0);
    const QPointF title = studio.viewer().cells().front().title.center();
    studio.drag(studio.viewer(), title, title + QPointF(60, 0));
    dragged.setDevicePixelRatio(view.devicePixelRatio());
    QCOMPARE(dragged.convertToFormat(QImage::Format_RGB32),
             view.convertToFormat(QImage::Format_RGB32));
  }

  void recipesSaveAndOpen() {
    Studio studio({kSmall});
    studio.type(studio.control<QLineEdit>("high"), "40");
    QVERIFY(studio.window().isWindowModified());
    studio.invoke("save", studio.file("mine"));
    QVERIFY(!studio.window().isWindowModified());
    studio.invoke("recipe-gray");
    studio.drop({studio.file("mine.limen")});
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kSmall, "edges", {"edges.high=40"})),
                "the opened recipe");
  }

  void closingWithUnsavedChangesAsks() {
    Studio studio({kSmall});
    studio.invoke("save", studio.file("mine.limen"));
    studio.type(studio.control<QLineEdit>("high"), "40");
    for (const QMessageBox::StandardButton answer : {QMessageBox::Cancel, QMessageBox::Save}) {
      studio.whenAsked([answer](QWidget& box) {
        QTest::mouseClick(static_cast<QMessageBox&>(box).button(answer), Qt::LeftButton);
      });
      studio.invoke("quit");
      QCOMPARE(studio.window().isVisible(), answer == QMessageBox::Cancel);
    }
    QVERIFY(readRecipe(studio.file("mine.limen").toStdString()) == studio.recipe());
  }

  void workIsOfferedBackAfterACrash() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) +
                      "/recovery");
    {
      Studio crashing({kSmall});
      crashing.type(crashing.control<QLineEdit>("high"), "40");
      QTRY_COMPARE(folder.entryList({"*.json"}).size(), 1);
      // A second window leaves a living one's work alone.
      QVERIFY(!ui::Recovery(crashing.session()).findLostWork());
      // This is what a crash leaves: the copy, and nobody holding its lock.
      QFile::copy(folder.filePath(folder.entryList({"*.json"}).front()),
                  folder.filePath("lost.json"));
    }
    {
      Studio studio;
      studio.clickButton("Restore");
      VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kSmall, "edges", {"edges.high=40"})),
                  "the restored work");
      QVERIFY(studio.window().isWindowModified());
    }
    QCOMPARE(Studio().window().parts().offers.text(), "");
  }

  void layoutAndThemePersist() {
    int width = 0;
    {
      Studio studio({kSmall});
      studio.invoke("dark");
      QSplitterHandle& handle =
          *static_cast<QSplitter*>(studio.window().parts().stages.parentWidget()->parentWidget())
               ->handle(1);
      const int before = studio.window().parts().stages.width();
      studio.drag(handle, handle.rect().center(), handle.rect().center() + QPoint(50, 0));
      width = studio.window().parts().stages.width();
      QVERIFY(width > before);
      studio.invoke("quit");
    }
    ui::Theme::apply(false);
    Studio later({kSmall}, {}, true);
    QVERIFY(ui::Theme::current().dark);
    QCOMPARE(later.window().parts().stages.width(), width);
  }
};

const bool kKeepingRegistered = registerSuite<KeepingTest>("keeping");

}  // namespace limen::testing

#include "keeping_test.moc"

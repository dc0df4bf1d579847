#include <QAbstractItemModelTester>
#include <QListWidget>
#include <QMenuBar>
#include <format>

#include "tests/ui/expectations.hpp"

namespace limen::testing {

class EditingTest : public QObject {
  Q_OBJECT

 private slots:
  void clickingAStageShowsIt() {
    Studio studio({kSmall});
    for (const char* stage : {"source", "gray", "blur", "edges", "threshold"}) {
      studio.select(stage);
      VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kSmall, stage)), stage);
    }
  }

  void aSliderUpdatesWhileItMovesAndUndoesInOneStep() {
    Studio studio({kCoins});
    studio.select("blur");
    auto& slider = studio.control<QSlider>("sigma");
    cv::Mat whileMoving;
    studio.drag(slider, slider.rect().center(), QPointF(slider.width() * 0.7, 5),
                [&] { whileMoving = studio.shown(); });
    const double sigma = settingOf(studio, "blur", "sigma").value_or(0);
    QVERIFY(sigma > 10);
    VERIFY_SAME(differenceOnScreen(whileMoving,
                                   computed(kCoins, "blur", {std::format("blur.sigma={}", sigma)})),
                "the drag");
    studio.invoke("undo");
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kCoins, "blur")), "the undo");
    QVERIFY(!studio.session().document().modified());
    studio.invoke("redo");
    QCOMPARE(settingOf(studio, "blur", "sigma"), sigma);
    studio.click(studio.control<QToolButton>("sigma", "reset"));
    QCOMPARE(settingOf(studio, "blur", "sigma"), 1.4);
  }

  void slidersSuitTheImage() {
    Studio studio({"tests/data/forms/png_12in16.png"});
    const auto atFarRight = [&](const char* stage, const char* key) {
      studio.select(stage);
      auto& slider = studio.control<QSlider>(key);
      studio.click(slider, QPointF(slider.width() - 1, 5));
      return settingOf(studio, stage, key).value_or(0);
    };
    const double level = atFarRight("threshold", "level");
    QVERIFY(level > 255 && level <= 4095);
    studio.drop({kCoins});
    QVERIFY(atFarRight("edges", "high") > 400);
  }

  void aTypedValueOutOfRangeIsRefused() {
    Studio studio({kSmall});
    studio.select("blur");
    studio.type(studio.control<QLineEdit>("sigma"), "51");
    VERIFY_CONTAINS(studio.alert(), "blur.sigma cannot be '51': use a number from 0 to 50");
    QCOMPARE(studio.control<QLineEdit>("sigma").text(), "1.4");
  }

  void aStageThatCannotRunSaysWhyAndTheRestStillRun() {
    Studio studio({kSmall});
    studio.type(studio.control<QLineEdit>("high"), "20");
    studio.type(studio.control<QLineEdit>("low"), "30");
    VERIFY_CONTAINS(studio.card("edges").data(ui::StageModel::kWarning).toString(),
                    "edges.low (30) is above edges.high (20)");
    studio.select("threshold");
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kSmall, "threshold")),
                "the other branch");
  }

  void thePaletteOffersWhatFitsAndSearches() {
    Studio studio({kSmall});
    const QAbstractItemModelTester tester(studio.window().parts().stages.model());
    studio.select("thin");
    studio.click(studio.find("add-stage"));
    auto& found = studio.control<QListWidget>("palette");
    QCOMPARE(found.findItems("Edges", Qt::MatchExactly).size(), 1);
    QCOMPARE(found.findItems("Thin", Qt::MatchStartsWith).size(), 0);
    studio.select("blur");
    studio.type(studio.control<QLineEdit>("palette"), "thresh");
    QCOMPARE(studio.recipe().stage("threshold2").inputs.front().stage, "blur");
    QCOMPARE(studio.titles(), QStringList{"Threshold 2"});
    cv::Mat expected;
    cv::threshold(computed(kSmall, "blur"), expected, 0, 255, cv::THRESH_OTSU);
    VERIFY_SAME(differenceOnScreen(studio.shown(), expected), "the new stage");
  }

  void everyStructuralEditShowsAndUndoes() {
    Studio studio({kSmall});
    const ui::StageList& list = studio.window().parts().stages;
    const Recipe original = studio.recipe();
    studio.select("blur");
    studio.invoke("bypass");
    studio.select("edges");
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kSmall, "edges", {"blur.sigma=0"})),
                "the bypass");

    studio.drag(*list.viewport(), list.dotOf(6), list.visualRect(studio.card("gradient")).center());
    QCOMPARE(studio.recipe().stage("threshold").inputs.front().stage, "gradient");
    studio.pick(studio.find<QComboBox>("input"), "Gray");
    QCOMPARE(studio.recipe().stage("threshold").inputs.front().stage, "gray");

    studio.drag(*list.viewport(), list.visualRect(studio.card("threshold")).center(),
                list.visualRect(studio.card("blur")).topRight() + QPoint(-40, 2));
    QCOMPARE(studio.recipe().indexOf("threshold"), 1);
    studio.invoke("duplicate");
    studio.invoke("rename");
    studio.type(studio.control<QLineEdit>("stages"), "<b>Mine");
    QCOMPARE(studio.card("threshold2").data(), "<b>Mine");
    studio.select("threshold");
    studio.invoke("delete");
    QVERIFY(studio.recipe().find("threshold") == nullptr);

    while (studio.session().document().history().canUndo()) studio.invoke("undo");
    QVERIFY(studio.recipe() == original);
  }

  void everyActionHasItsOwnShortcut() {
    Studio studio;
    QSet<QString> seen;
    for (const QAction* menu : studio.window().menuBar()->actions()) {
      for (const QAction* action : menu->menu()->actions()) {
        if (action->isSeparator() || action->menu() != nullptr) continue;
        const QString keys = action->shortcut().toString();
        QVERIFY2(!keys.isEmpty() && !seen.contains(keys), qPrintable(action->text()));
        seen << keys;
      }
    }
  }
};

const bool kEditingRegistered = registerSuite<EditingTest>("editing");

}  // namespace limen::testing

#include "editing_test.moc"

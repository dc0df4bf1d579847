#include <malloc.h>
#include <sys/resource.h>

#include <QApplication>
#include <QDir>
#include <csignal>
#include <format>

#include "core/files/whole_file.hpp"
#include "core/recipe/editing.hpp"
#include "core/text.hpp"
#include "tests/ui/expectations.hpp"

namespace limen::testing {

class HardUseTest : public QObject {
  Q_OBJECT

 private slots:
  void aRandomWalkLeavesNoStaleFrameAndNoGrowth_data() {
    QTest::addColumn<bool>("closes");
    QTest::newRow("one window") << false;
    QTest::newRow("a window for each leg") << true;
  }
  /// LIMEN_WALK sets the number of actions.
  void aRandomWalkLeavesNoStaleFrameAndNoGrowth() {
    QFETCH(const bool, closes);
    const int actions = std::max(qEnvironmentVariableIntValue("LIMEN_WALK"), 240);
    constexpr int kActionsPerLeg = 120;
    std::vector<double> megabytes;
    std::unique_ptr<Studio> studio;
    for (int seed = 0; seed * kActionsPerLeg < actions; ++seed) {
      Dice dice(seed);
      if (!studio)
        studio = std::make_unique<Studio>(QStringList{kSmall},
                                          ui::SessionOptions{.cacheBytes = 8 << 20});
      for (int i = 0; i < kActionsPerLeg; ++i) {
        const QString done = actAtRandom(*studio, dice);
        if (!dice.oneIn(5)) continue;
        studio->settle();
        VERIFY_SAME(stalenessOf(*studio),
                    std::format("seed {}, action {}: {}", seed, i, done.toStdString()));
      }
      // Test patterns stay open until they are closed, and each holds its pixels.
      while (studio->session().album().rowCount() > 0) studio->session().album().close(0);
      // The leg ends in the middle of a run.
      studio->window().parts().opener.open({kCoins});
      studio->window().findChild<QAction*>("recipe-count")->trigger();
      QTest::qWait(dice.between(0, 20));
      if (closes) studio.reset();
      megabytes.push_back(heapMegabytes());
    }
    qInfo("MiB on the heap after each leg: %s", joined(megabytes, " ", "{:.0f}").c_str());
    QVERIFY(megabytes.back() < megabytes.front() + 32);
  }

  void closingTheLastImageGivesTheMemoryBack() {
    Studio studio({kCoins});
    const auto held = [&] {
      std::size_t bytes = 0;
      studio.session().runErrand([&](Engine& engine) {
        bytes = engine.backend().memoryUse().heldBytes;
        return QString();
      });
      studio.settle();
      return bytes;
    };
    const std::size_t whileOpen = held();
    studio.invoke("close-image");
    QVERIFY(held() < whileOpen / 10);
  }

  void aGpuFailureMovesToTheCpuAndLosesNothing_data() {
    QTest::addColumn<bool>("outOfMemory");
    QTest::newRow("failure") << false;
    QTest::newRow("out of memory") << true;
  }
  void aGpuFailureMovesToTheCpuAndLosesNothing() {
    QFETCH(const bool, outOfMemory);
    if (!cudaOrSkip()) return;
    static std::array<StageType, 2> types{stageTypeNamed("invert"), stageTypeNamed("invert")};
    types[0].run = [](std::span<const Setting> /*settings*/, StageRun& run) {
      if (run.backend.memory() == Memory::Device) throw DeviceError("the GPU fell off the bus");
      run.deliver(run.image());
    };
    types[1].run = [](std::span<const Setting> /*settings*/, StageRun& run) {
      if (run.backend.memory() == Memory::Device)
        run.backend.allocate({1 << 16, 1 << 15}, PixelType::F64, 64);
      run.deliver(run.image());
    };
    Studio studio({kCoins});
    studio.type(studio.control<QLineEdit>("high"), "200");
    studio.session().document().edit(
        "Add", [&](Recipe& recipe) { addStage(recipe, types.at(outOfMemory ? 1 : 0), {"gray"}); });
    studio.settle();
    VERIFY_CONTAINS(studio.alert(), outOfMemory ? "out of memory" : "fell off the bus");
    QVERIFY(!studio.session().usesGpu());
    VERIFY_SAME(differenceOnScreen(studio.shown(), computed(kCoins, "edges", {"edges.high=200"})),
                "the edges");
  }

  void aFullDiskKeepsTheOldFileAndTheUnsavedWork() {
    Studio studio({kCoins});
    studio.invoke("save", studio.file("mine.limen"));
    const std::string before = readStart(studio.file("mine.limen").toStdString(), 1 << 20);
    studio.type(studio.control<QLineEdit>("high"), "200");
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit full{100, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    studio.invoke("save");
    setrlimit(RLIMIT_FSIZE, &limit);
    VERIFY_CONTAINS(studio.alert(), "Cannot write");
    QVERIFY(studio.session().document().modified());
    QCOMPARE(readStart(studio.file("mine.limen").toStdString(), 1 << 20), before);
    QCOMPARE(QDir(studio.file("")).entryList(QDir::Files | QDir::Hidden), {"mine.limen"});
  }

 private:
  static double heapMegabytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
  }

  template <class Items>
  static auto anyOf(const Items& items, Dice& dice) {
    return items[dice.between(0, static_cast<int>(items.size()) - 1)];
  }

  /// Mostly without waiting for the one before.
  static QString actAtRandom(Studio& studio, Dice& dice) {
    QApplication::processEvents();
    ui::Session& session = studio.session();
    if (session.album().current() < 0 || dice.oneIn(14)) {
      studio.window().parts().opener.open({dice.among(
          {kSmall, kCoins, "tests/data/forms/tif_pages.tif", "tests/data/forms/tif_float_nan.tif",
           "tests/data/forms/png_1x1.png", "tests/data/forms/bad_truncated.tif"})});
      return "drop";
    }
    const Port port = anyOf(studio.recipe().portsNamed({"source", "all"}), dice);
    switch (dice.between(0, 9)) {
      case 0: session.comparison().select(port); return "select";
      case 1:
        session.document().edit(
            "Add", [&](Recipe& recipe) { addStage(recipe, *anyOf(stageTypes(), dice), port); });
        return "add";
      case 2:
        if (studio.recipe().indexOf(session.comparison().selected().stage) >
            studio.recipe().indexOf(port.stage))
          session.document().edit("Rewire", [&](Recipe& recipe) {
            rewire(recipe, session.comparison().selected().stage, 0, port);
          });
        return "rewire";
      case 3:
      case 4: return clickAnywhere(studio, dice);
      default: return triggerAny(studio, dice);
    }
  }

  static QString clickAnywhere(Studio& studio, Dice& dice) {
    QList<QWidget*> targets{&studio.viewer(), &studio.window().parts().histogram.view()};
    for (QSlider* slider : studio.window().findChildren<QSlider*>()) targets << slider;
    QWidget* widget = anyOf(targets, dice);
    const QPoint place(dice.between(0, widget->width()), dice.between(0, widget->height()));
    QString name = widget->accessibleName();
    if (widget->isVisible()) QTest::mouseClick(widget, Qt::LeftButton, {}, place);
    return name;
  }

  static QString triggerAny(Studio& studio, Dice& dice) {
    static const QRegularExpression kLeftOut(
        "^(quit|about|gpu|dark|present|rename|add|paste|run-on-all|save.*|open.*|export-.*)$");
    QAction* action = dice.oneIn(6) ? studio.window().findChild<QAction*>("undo")
                                    : anyOf(studio.window().actions(), dice);
    if (kLeftOut.match(action->objectName()).hasMatch() || !action->isEnabled()) return "nothing";
    if (action->objectName() == "export") {
      // Qt's eglfs platform keeps an OpenGL context for every dialog that has closed.
      if (QGuiApplication::platformName() == "eglfs") return "nothing";
      QFile::remove(studio.file("result.tif"));
      studio.invoke("export", studio.file("result.tif"));
    } else {
      action->trigger();
    }
    return action->objectName();
  }

  /// Compares what is on show with a fresh engine's results for the present state.
  static std::string stalenessOf(Studio& studio) {
    ui::Session& session = studio.session();
    const Source& source = session.album().loaded().source;
    if (!source.image())
      return session.showing().items.empty() ? "" : "there is a picture of no image";
    Engine fresh(makeCpuBackend(1));
    const ui::Showing expected = computeShowing(fresh, source, session.comparison().mode(),
                                                session.comparison().shots(), {});
    if (expected.items.size() != session.showing().items.size())
      return "the number of panes is stale";
    std::string how;
    for (std::size_t i = 0; i < expected.items.size() && how.empty(); ++i) {
      const auto& shown = session.showing().items[i].picture;
      if (!shown != !expected.items[i].picture) return "a problem is stale";
      if (shown)
        session.withResults([&](Backend& backend) {
          how = difference(backend.download(shown->value().image),
                           expected.items[i].picture->value().image);
        });
    }
    return how;
  }
};

const bool kHardUseRegistered = registerSuite<HardUseTest>("hard_use");

}  // namespace limen::testing

#include "hard_use_test.moc"

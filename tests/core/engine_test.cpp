#include <format>

#include "core/engine/planner.hpp"
#include "core/recipe/editing.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class EngineTest : public QObject {
  Q_OBJECT

 private slots:
  void plansFuseWhatNothingElseNeeds() {
    QCOMPARE(planOf("canny", {"edges"}), "gray+blur+gradient+thin+edges");
    QCOMPARE(planOf("canny", {"blur", "edges"}), "gray blur gradient+thin+edges");
    QCOMPARE(planOf("canny", {"thin", "edges"}), "gray+blur+gradient+thin edges");
    QCOMPARE(planOf("canny", {"gradient.gx", "edges"}), "gray blur gradient thin edges");
    QCOMPARE(planOf("canny", {"edges"}, "thin"), "edges");
    QCOMPARE(planOf("canny", {"edges"}, "gray"), "blur+gradient+thin+edges");
    QCOMPARE(planOf("otsu", {"threshold"}), "gray+threshold");
    QCOMPARE(planOf(kDefaultRecipe, {"edges", "threshold"}),
             "gray blur+gradient+thin+edges threshold");
    QCOMPARE(planOf(kDefaultRecipe, {"threshold"}), "gray+threshold");
  }

  void aThresholdChangeRerunsHysteresisAlone() {
    Engine engine(makeCpuBackend(), {.cacheBytes = 64 << 20});
    const Source source(sample("coins.png"));
    Recipe recipe = builtinRecipe("canny");
    const std::vector<Port> wanted = recipe.portsNamed({"thin", "edges"});
    const RunResult first = engine.run(recipe, source, wanted);
    recipe.set("edges.high=30");
    const RunResult second = engine.run(recipe, source, wanted);
    QCOMPARE(second.values[0].image.data, first.values[0].image.data);
    QCOMPARE(second.stages.back()->figure("high"), 30);
    QVERIFY(engine.run(recipe, Source(source.image()), wanted).values[0].image.data !=
            first.values[0].image.data);
  }

  void theCacheKeepsToItsBudget() {
    constexpr std::size_t kBudget = 1 << 20;
    Engine engine(makeCpuBackend(), {.cacheBytes = kBudget});
    const Image image = sample("camera.png");
    for (int i = 0; i < 20; ++i) Trial(engine, image, "otsu", {}, {"threshold"});
    QVERIFY(engine.cache().bytes() > kBudget / 2);
    QVERIFY(engine.backend().memoryUse().liveBytes <= kBudget);
  }

  /// Random recipes, edited step by step: caching and fusing must never change a byte.
  void editedRecipesEqualAFreshRun_data() { addBackendRows(); }
  void editedRecipesEqualAFreshRun() {
    auto backend = backendOfRow();
    if (!backend) return;
    Engine engine(std::move(backend), {.cacheBytes = 2 << 20});
    Engine fresh(makeCpuBackend(1));
    for (unsigned seed = 0; seed < 12; ++seed) {
      Dice dice(seed);
      const Source source(dice.image({97, 61}, dice.pixelType(), seed % 2 == 0 ? 1 : 3));
      Recipe recipe = builtinRecipe(kDefaultRecipe);
      for (int step = 0; step < 25; ++step) {
        editAtRandom(recipe, dice);
        std::vector<Port> wanted = recipe.portsNamed({"all"});
        const std::vector<std::string> problems = recipe.problems();
        std::erase_if(wanted, [&](const Port& port) {
          return !problems[recipe.indexOf(port.stage)].empty() || !dice.oneIn(3);
        });
        const RunResult actual = engine.run(recipe, source, wanted);
        const RunResult expected = fresh.run(recipe, source, wanted, {.fuse = false});
        for (std::size_t i = 0; i < wanted.size(); ++i) {
          VERIFY_SAME(difference(engine.backend().download(actual.values[i].image),
                                 expected.values[i].image),
                      std::format("{} at seed {}, step {}", recipe.nameOf(wanted[i]), seed, step));
        }
      }
    }
  }

  void theEdgeChainIsLeanAndAllocatesOnce_data() { addBackendRows(); }
  void theEdgeChainIsLeanAndAllocatesOnce() {
    ENGINE_OF_ROW();
    const Source source(Dice(2).image({3840, 2160}, PixelType::U8, 3));
    const Source resident(engine.backend().upload(source.image()));
    const MemoryUse before = engine.backend().memoryUse();
    const Recipe recipe = builtinRecipe("canny");
    const std::vector<Port> wanted = recipe.portsNamed(recipe.results);
    engine.run(recipe, resident, wanted);
    const MemoryUse warm = engine.backend().memoryUse();
    const auto pixels = static_cast<std::size_t>(source.image().pixels());
    QVERIFY(warm.heldBytes - before.heldBytes - pixels <= 2 * pixels);
    // With several threads, how many need scratch at the same moment depends on their timing.
    QFETCH(const int, threads);
    if (threads > 1) return;
    for (int i = 0; i < 3; ++i) engine.run(recipe, resident, wanted);
    QCOMPARE(engine.backend().memoryUse().allocations, warm.allocations);
  }

  void sizesPastTheLimitsAreRefused() {
    VERIFY_CONTAINS(errorOf([] { Image::onHost({65536, 65536}, PixelType::U8); }),
                    "outside the limits");
    VERIFY_CONTAINS(errorOf([] { Image::onHost({0, 5}, PixelType::U8); }), "outside the limits");
  }

 private:
  static QString planOf(std::string_view name, const std::vector<std::string>& wanted,
                        std::string_view cached = {}) {
    const Recipe recipe = builtinRecipe(name);
    QStringList steps;
    for (const Step& step : plan(
             recipe, recipe.portsNamed(wanted),
             [&](int stage, unsigned) { return recipe.stages[stage].id == cached; }, true)) {
      QStringList ids;
      for (const int stage : step.stages) ids << QString::fromStdString(recipe.stages[stage].id);
      steps << ids.join('+');
    }
    return steps.join(' ');
  }

  static void editAtRandom(Recipe& recipe, Dice& dice) {
    const auto anyOf = [&](const auto& items) {
      return items[dice.between(0, static_cast<int>(items.size()) - 1)];
    };
    const Stage chosen = anyOf(recipe.stages);
    const int kind = dice.between(0, 9);
    if (kind < 3) {
      const StageType& type = *anyOf(stageTypes());
      std::vector<Port> ports = recipe.portsNamed({"source", "all"});
      std::erase_if(ports, [&](const Port& port) {
        return !type.inputs.front().accepts(recipe.kindOf(port));
      });
      if (!ports.empty()) addStage(recipe, type, anyOf(ports));
    } else if (kind == 3 && chosen.id != "gray") {
      dice.oneIn(2) ? removeStage(recipe, chosen.id)
                    : moveStage(recipe, chosen.id,
                                dice.between(1, static_cast<int>(recipe.stages.size()) - 1));
    } else if (kind == 4 && chosen.id != "gray") {
      recipe.stage(chosen.id).bypassed = !chosen.bypassed;
    } else if (!chosen.settings.empty()) {
      const Parameter parameter = anyOf(chosen.type->parameters);
      const int most = parameter.isChoice() ? static_cast<int>(parameter.choices.size()) - 1
                                            : static_cast<int>(std::min(parameter.maximum, 12.0));
      const int value = dice.between(static_cast<int>(std::max(parameter.minimum, 0.0)), most);
      recipe.stage(chosen.id).set(chosen.parameterIndex(parameter.key),
                                  parameter.odd ? value | 1 : value);
    }
  }
};

const bool kEngineRegistered = registerSuite<EngineTest>("engine");

}  // namespace limen::testing

#include "engine_test.moc"

#include <format>

#include "core/errors.hpp"
#include "core/files/whole_file.hpp"
#include "core/recipe/editing.hpp"
#include "core/recipe/recipe_json.hpp"
#include "core/stage/reference.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class RecipeTest : public QObject {
  Q_OBJECT

 private slots:
  void builtinsRoundTripWithEveryParameter() {
    for (const BuiltinRecipe& builtin : builtinRecipes()) {
      const Recipe recipe = builtinRecipe(builtin.name);
      recipe.check();
      QCOMPARE(recipe.name, builtin.name);
      QVERIFY(recipeFromJson(toJson(recipe)) == recipe);
      for (const Stage& stage : recipe.stages) {
        for (const Parameter& parameter : stage.type->parameters)
          QVERIFY(builtin.json.contains(std::format("\"{}\":", parameter.key)));
      }
    }
  }

  void numbersAreWrittenAsPeopleTypeThem() {
    const Stage edges = builtinRecipe("canny").stage("edges");
    const Parameter& high = edges.type->parameters[edges.parameterIndex("high")];
    for (const std::string text : {"0", "0.0001", "2.5", "100000", "16000000", "1e-07", "1e+300"})
      QCOMPARE(high.format(high.parse(text, "edges")), text);
  }

  void labelsBypassesAndOddNumbersRoundTrip() {
    Recipe recipe = recipeWith(
        "canny", {"blur.sigma=0.30000000000000004", "edges.high=1e300", "edges.low=1e-7"});
    recipe.stage("blur").label = "Weichzeichner \"ü\" <b>";
    recipe.stage("blur").bypassed = true;
    addStage(recipe, stageTypeNamed("threshold"), {"gradient", 2});
    QVERIFY(recipeFromJson(toJson(recipe)) == recipe);
  }

  void aWindowsEditorChangesNothing() {
    const Recipe recipe = builtinRecipe("canny");
    const QByteArray saved =
        "\xEF\xBB\xBF// Mine\r\n" + QByteArray::fromStdString(toJson(recipe)).replace("\n", "\r\n");
    QVERIFY(recipeFromJson(saved.toStdString()) == recipe);
  }

  void omittedFieldsFollowFromTheRest() {
    const Recipe recipe = recipeFromJson(
        R"({"format": 1, "stages": [{"type": "gray"}, {"type": "threshold", "params": {"level": 90}}]})");
    QVERIFY(recipe.stages ==
            recipeWith("otsu", {"threshold.method=manual", "threshold.level=90"}).stages);
    QCOMPARE(recipe.results, std::vector<std::string>{"threshold"});
  }

  void badSettingsNameTheThingAndTheFix_data() {
    QTest::addColumn<QString>("setting");
    QTest::addColumn<QString>("message");
    QTest::newRow("stage") << "blurr.sigma=2"
                           << "unknown stage 'blurr'. Did you mean 'blur'?";
    QTest::newRow("parameter") << "blur.sgima=2"
                               << "unknown blur parameter 'sgima'. Did you mean 'sigma'?";
    QTest::newRow("choice") << "gradient.aperture=4"
                            << "Choose from: 3, 5, 7";
    QTest::newRow("too large") << "blur.sigma=50.1"
                               << "blur.sigma cannot be '50.1': use a number from 0 to 50";
    QTest::newRow("negative") << "edges.low=-1"
                              << "use auto, or a number from 0 up";
    QTest::newRow("even") << "blur.size=4"
                          << "use 0, or an odd number";
    QTest::newRow("nan") << "edges.low=nan"
                         << "cannot be 'nan'";
    QTest::newRow("comma") << "blur.sigma=1,4"
                           << "decimal point";
    QTest::newRow("no value") << "blur.sigma"
                              << "STAGE.PARAMETER=VALUE";
    QTest::newRow("low above high") << "edges.low=101"
                                    << "edges.low (101) is above edges.high (100)";
    QTest::newRow("manual") << "threshold.method=manual"
                            << "give threshold.level a number";
  }
  void badSettingsNameTheThingAndTheFix() {
    QFETCH(const QString, setting);
    QFETCH(const QString, message);
    VERIFY_CONTAINS(errorOf([&] {
                      recipeWith(kDefaultRecipe, {"edges.high=100", setting.toStdString()}).check();
                    }),
                    message);
  }

  void badRecipesNameTheCause_data() {
    QTest::addColumn<QString>("json");
    QTest::addColumn<QString>("message");
    const auto withStages = [](const char* stages) {
      return QString("{'format': 1, 'stages': [%1]}").arg(stages);
    };
    QTest::newRow("syntax") << "{'format': 1,\n'stages': [,]}"
                            << "line 2";
    QTest::newRow("not a recipe") << "[1]"
                                  << "not a Limen recipe";
    QTest::newRow("newer") << "{'format': 2, 'novelty': 1}"
                           << "update Limen";
    QTest::newRow("field") << "{'format': 1, 'stage': []}"
                           << "Did you mean 'stages'?";
    QTest::newRow("twice") << "{'format': 1, 'name': 'a', 'name': 'b'}"
                           << "\"name\" is given twice";
    QTest::newRow("deep") << QString(100000, '[') << "nested too deeply";
    QTest::newRow("type") << withStages("{'type': 'grey'}") << "Did you mean 'gray'?";
    QTest::newRow("same id") << withStages("{'type': 'gray'}, {'type': 'gray'}")
                             << "'gray' is taken";
    QTest::newRow("path as id") << withStages("{'type': 'gray', 'id': '../up'}")
                                << "cannot be a stage id";
    QTest::newRow("cycle") << withStages("{'type': 'blur', 'inputs': ['blur']}")
                           << "an earlier stage";
    QTest::newRow("wrong kind") << withStages("{'type': 'gray'}, {'type': 'thin'}")
                                << "thin takes the gradient of an earlier stage";
    QTest::newRow("contradiction")
        << withStages(
               "{'type': 'gray'}, {'type': 'threshold', 'params': {'method': 'otsu', 'level': 9}}")
        << "threshold.level is a number";
  }
  void badRecipesNameTheCause() {
    QFETCH(const QString, json);
    QFETCH(const QString, message);
    VERIFY_CONTAINS(
        errorOf([&] { recipeFromJson(QString(json).replace('\'', '"').toStdString()).check(); }),
        message);
  }

  void stagesJoinTheLineOrBranch() {
    Recipe recipe = builtinRecipe("otsu");
    addStage(recipe, stageTypeNamed("blur"), {"gray"});
    QCOMPARE(wiring(recipe), "gray<source blur<gray threshold<blur");
    addStage(recipe, stageTypeNamed("threshold"), {"gray"});
    QCOMPARE(wiring(recipe), "gray<source blur<gray threshold<blur threshold2<gray");
    QCOMPARE(recipe.results, (std::vector<std::string>{"threshold", "threshold2"}));
    removeStage(recipe, "blur");
    QCOMPARE(wiring(recipe), "gray<source threshold<gray threshold2<gray");
  }

  void aScoreJoinsTheResults() {
    Recipe recipe = builtinRecipe("count");
    ensureScore(recipe);
    QCOMPARE(joined(recipe.results, " "), "objects score");
    Recipe gray = builtinRecipe("gray");
    QVERIFY_THROWS_EXCEPTION(UsageError, ensureScore(gray));
  }

  void aFixGoesBeforeTheEarliestOfItsStages() {
    Recipe recipe = builtinRecipe("otsu");
    const std::string distance = addStage(recipe, stageTypeNamed("distance"), {"threshold"});
    const std::string cores = addStage(recipe, stageTypeNamed("threshold"), {distance});
    QVERIFY(applyFix(recipe, cores, {.label = {}, .at = "threshold", .insert = "flatten"}));
    QCOMPARE(recipe.stage("threshold").inputs[0].stage, "flatten");
  }

  void movingKeepsWiresWhereItCan() {
    Recipe recipe = builtinRecipe(kDefaultRecipe);
    moveStage(recipe, "threshold", 1);
    QCOMPARE(wiring(recipe),
             "gray<source threshold<gray blur<gray gradient<blur thin<gradient edges<thin");
    moveStage(recipe, "blur", 5);
    QCOMPARE(wiring(recipe),
             "gray<source threshold<gray gradient<gray thin<gradient edges<thin blur<edges");
  }

  void theStageReferenceIsCurrent() {
    QCOMPARE(QString::fromStdString(readStart("docs/stages.md", 1 << 20)),
             QString::fromStdString(stageReference()));
  }

 private:
  static QString wiring(const Recipe& recipe) {
    QStringList parts;
    for (const Stage& stage : recipe.stages)
      parts << QString::fromStdString(stage.id + '<' + recipe.nameOf(stage.inputs.front()));
    return parts.join(' ');
  }
};

const bool kRecipeRegistered = registerSuite<RecipeTest>("recipe");

}  // namespace limen::testing

#include "recipe_test.moc"

#include <format>

#include "core/files/recipe_file.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

/// The files in tests/data/format-1 never change.
class StoredRecipesTest : public QObject {
  Q_OBJECT

 private slots:
  void eachKeepsItsResult_data() { addBackendRows(); }
  void eachKeepsItsResult() {
    ENGINE_OF_ROW();
    for (const BuiltinRecipe& builtin : builtinRecipes()) {
      const std::string stem = std::format("tests/data/format-1/{}", builtin.name);
      const Recipe recipe = readRecipe(stem + ".limen");
      const Trial trial(engine,
                        Source(sample(builtin.name == "count" ? "coins.png" : "coffee.png")),
                        recipe, recipe.results);
      for (const Port& port : recipe.portsNamed(recipe.results)) {
        const std::string name = recipe.nameOf(port);
        VERIFY_SAME(
            difference(trial[name], gridOf(readImage(std::format("{}.{}.png", stem, name)))), stem);
      }
    }
  }
};

const bool kStoredRecipesRegistered = registerSuite<StoredRecipesTest>("stored_recipes");

}  // namespace limen::testing

#include "stored_recipes_test.moc"

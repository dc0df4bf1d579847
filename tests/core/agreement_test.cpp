#include <format>

#include "core/analysis/levels.hpp"
#include "core/objects/object_table.hpp"
#include "core/recipe/editing.hpp"
#include "tests/support/images.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/trial.hpp"

namespace limen::testing {

class AgreementTest : public QObject {
  Q_OBJECT

 private slots:
  void randomRecipesGiveTheSameBytesEverywhere_data() { addBackendRows(); }
  void randomRecipesGiveTheSameBytesEverywhere() {
    ENGINE_OF_ROW();
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
      Dice dice(seed);
      const Size size = dice.size();
      const Source source(dice.image(size, dice.pixelType(), dice.among({1, 1, 3})),
                          dice.image(size, PixelType::U8, 1));
      const Recipe recipe =
          seed % 8 < 2 ? builtinRecipe(seed % 8 == 0 ? "count" : "document") : randomRecipe(dice);
      // The first row of the test is the one that the others must equal.
      const std::map<std::string, std::size_t> own = digestsOf(engine, source, recipe);
      const auto& first = firstDigests_.try_emplace(seed, own).first->second;
      for (const auto& [port, digest] : own)
        QVERIFY2(digest == first.at(port),
                 std::format("seed {}: {} of {}", seed, port, toJson(recipe)).c_str());
    }
  }

  void operationsThatRecipesSeldomReachAgreeToo_data() { addBackendRows(); }
  void operationsThatRecipesSeldomReachAgreeToo() {
    const auto backend = backendOfRow();
    if (!backend) return;
    const auto plain = makeCpuBackend(1);
    for (unsigned seed = 0; seed < 18; ++seed) {
      Dice dice(seed);
      const Size size = dice.size();
      const auto type = static_cast<PixelType>(seed % 3);
      const std::array images{dice.image(size, type, 1), dice.image(size, type, 1),
                              dice.image(size, PixelType::U8, 1)};
      const auto expected = seldomReached(*plain, images);
      const auto actual = seldomReached(*backend, images);
      for (const auto& [name, image] : actual)
        VERIFY_SAME(difference(backend->download(image), expected.at(name)),
                    std::format("seed {}: {}", seed, name));
    }
  }

 private:
  static constexpr unsigned kSeeds = 240;

  static std::map<std::string, Image> seldomReached(Backend& backend,
                                                    const std::array<Image, 3>& images) {
    Filters& filters = backend.filters();
    const Image image = backend.upload(images[0]);
    const Image mask = backend.mask(backend.upload(images[2]), 100, Foreground::Bright);
    return {{"toFloat", filters.toFloat(image, false)},
            {"select", filters.select(mask, image, 7)},
            {"pastHalfway",
             filters.pastHalfway(image, backend.upload(images[1]), 9, Foreground::Bright)},
            {"quantise", filters.quantise(image, kWideBins, {3, 200}).image},
            {"wide mean", filters.localMask(asWholeNumbers(backend, image), 120, {})}};
  }

  static Setting randomSetting(Dice& dice, const Parameter& parameter) {
    if (parameter.isChoice())
      return dice.between(0, static_cast<int>(parameter.choices.size()) - 1);
    const double value = dice.real(std::max(parameter.minimum, -5.0),
                                   std::min(parameter.maximum, dice.among({5.0, 40.0, 250.0})));
    if (parameter.odd) return 2 * std::floor(value / 2) + 1;
    return parameter.whole ? std::floor(value) : value;
  }

  static Recipe randomRecipe(Dice& dice) {
    Recipe recipe = builtinRecipe("gray");
    while (recipe.stages.size() < 7) {
      const StageType& type =
          *stageTypes()[dice.between(0, static_cast<int>(stageTypes().size()) - 1)];
      const auto last = static_cast<int>(recipe.stages.size()) - 1;
      Recipe longer = recipe;
      Stage& added = longer.stage(
          addStage(longer, type, {recipe.stages[dice.oneIn(4) ? dice.between(0, last) : last].id}));
      for (std::size_t i = type.crops ? 2 : 0; i < added.settings.size(); ++i) {
        if (dice.oneIn(2)) added.set(i, randomSetting(dice, type.parameters[i]));
      }
      if (std::ranges::all_of(longer.problems(), &std::string::empty)) recipe = longer;
    }
    return recipe;
  }

  /// Of each output's pixels, with its stage's figures, notices and measurements.
  static std::map<std::string, std::size_t> digestsOf(Engine& engine, const Source& source,
                                                      const Recipe& recipe) {
    const Trial trial(engine, source, recipe, {"all"}, {.advise = true});
    std::map<std::string, std::size_t> digests;
    for (const Port& port : recipe.portsNamed({"all"})) {
      const Value& value = trial.value(recipe.nameOf(port));
      const Image image = engine.backend().download(value.image);
      std::string bytes = value.kind == Kind::Labels
                              ? ObjectTable::of(value, engine.backend(), {}).csvRows({})
                              : "";
      for (int y = 0; y < image.height; ++y) bytes.append(image.row<char>(y), image.rowBytes());
      for (const Figure& figure : trial.stage(port.stage).figures)
        bytes += std::format("{}", figure.value);
      for (const Notice& notice : trial.stage(port.stage).notices) bytes += notice.text;
      digests[recipe.nameOf(port)] = std::hash<std::string>()(bytes);
    }
    return digests;
  }

  std::map<unsigned, std::map<std::string, std::size_t>> firstDigests_;
};

const bool kAgreementRegistered = registerSuite<AgreementTest>("agreement");

}  // namespace limen::testing

#include "agreement_test.moc"

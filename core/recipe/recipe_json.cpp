#include "core/recipe/recipe_json.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <map>

#include "core/errors.hpp"
#include "core/recipe/json_text.hpp"

namespace limen {
namespace {

/// Numbers are stored as numbers, choices among numbers too, and the rest as text.
Json settingToJson(const Parameter& parameter, Setting setting) {
  const std::string text = parameter.format(setting);
  return Json::accept(text) ? Json::parse(text) : Json(text);
}

/// Ids become parts of file names and of settings, so they are kept plain.
void checkId(const std::string& id, const Recipe& earlier) {
  constexpr std::size_t kLongest = 64;
  const bool plain =
      !id.empty() && id.size() <= kLongest && std::ranges::all_of(id, [](unsigned char letter) {
        return letter < 128 && (std::isalnum(letter) != 0 || letter == '-' || letter == '_');
      });
  if (!plain)
    throw UsageError(std::format("'{}' cannot be a stage id: use up to {} letters, digits, - and _",
                                 id, kLongest));
  if (id == kSourceId || id == "all" || earlier.find(id) != nullptr) {
    throw UsageError(std::format("the stage id '{}' is taken: give the stage another \"id\"", id));
  }
}

/// Reads a recipe, and knows the line that it has come to.
class RecipeReader {
 public:
  Recipe read(std::string_view text) {
    const Json json = parseJson(text, "recipe", std::bind_front(&RecipeReader::note, this));
    try {
      return recipeOf(json);
    } catch (const UsageError& error) {
      throw UsageError(std::format("line {}: {}", line_, error.what()));
    }
  }

 private:
  void note(int depth, Json::parse_event_t event, const Json& parsed, int line) {
    if (event == Json::parse_event_t::object_start && depth == 2) lines_[{++stage_, ""}] = line;
    if (event == Json::parse_event_t::key) lines_[{depth > 1 ? stage_ : 0, parsed}] = line;
  }

  void moveTo(const std::string& key) {
    if (const auto found = lines_.find({stage_, key}); found != lines_.end()) line_ = found->second;
  }

  void allowOnly(const Json& object, std::string_view what,
                 const std::vector<std::string_view>& keys) {
    limen::allowOnly(object, what, keys, [this](const std::string& key) { moveTo(key); });
  }

  Json field(const Json& object, const char* key, const Json& fallback) {
    moveTo(key);
    return fieldOf(object, key, fallback);
  }

  std::vector<std::string> names(const Json& object, const char* key, const Json& fallback) {
    moveTo(key);
    return namesIn(object, key, fallback);
  }

  Stage stageFromJson(const Json& json, const Recipe& earlier) {
    stage_ = earlier.stages.size() + 1;
    moveTo("");
    allowOnly(json, "stage", {"id", "type", "label", "bypassed", "inputs", "params"});
    if (!json.contains("type"))
      throw UsageError(std::format("stage {} has no \"type\"", earlier.stages.size() + 1));
    const StageType& type = stageTypeNamed(field(json, "type", "").get<std::string>());
    Stage stage = Stage::of(type, field(json, "id", type.name));
    checkId(stage.id, earlier);
    stage.label = field(json, "label", "");
    stage.bypassed = field(json, "bypassed", false);

    const std::vector<std::string> inputs =
        names(json, "inputs",
              Json::array({earlier.stages.empty() ? kSourceId : earlier.stages.back().id}));
    if (inputs.empty() || inputs.size() > type.inputs.size()) {
      throw UsageError(std::format("{} takes {} input(s), and has {}", stage.id, type.inputs.size(),
                                   inputs.size()));
    }
    try {
      std::ranges::transform(inputs, stage.inputs.begin(),
                             [&](const std::string& name) { return earlier.portNamed(name); });
    } catch (const UsageError& error) {
      throw UsageError(
          std::format("{} must read the source or an earlier stage: {}", stage.id, error.what()));
    }

    for (std::size_t i = inputs.size(); i < type.inputs.size(); ++i)
      stage.inputs[i] = earlier.usualInput(type.inputs[i], stage.inputs.front());

    std::vector<std::size_t> given;
    const Json params = field(json, "params", Json::object());
    for (const auto& item : params.items()) {
      moveTo(item.key());
      const std::size_t index = given.emplace_back(stage.parameterIndex(item.key()));
      stage.settings[index] = type.parameters[index].parse(typedText(item.value()), stage.id);
    }
    // What is left out follows from what is given, as with --set. What is given is never changed.
    const std::vector<Setting> written = stage.settings;
    for (const std::size_t index : given) stage.set(index, written[index]);
    for (const std::size_t index : given) stage.settings[index] = written[index];
    return stage;
  }

  Recipe recipeOf(const Json& json) {
    stage_ = 0;
    line_ = 1;
    moveTo("format");
    checkFormat(json, "recipe", kRecipeFormat);
    allowOnly(json, "recipe", {"format", "name", "stages", "results"});
    Recipe recipe;
    recipe.name = field(json, "name", "");
    const Json stages = field(json, "stages", Json::array());
    if (stages.size() > Recipe::kMaxStages)
      throw UsageError(std::format("a recipe can have at most {} stages", Recipe::kMaxStages));
    for (const Json& stage : stages) recipe.stages.push_back(stageFromJson(stage, recipe));
    stage_ = 0;
    recipe.results = names(json, "results", Json::array());
    if (recipe.results.empty() && !recipe.stages.empty())
      recipe.results = {recipe.stages.back().id};
    recipe.portsNamed(recipe.results);
    return recipe;
  }

  /// Of each key, by the number of its stage, or 0 outside them.
  std::map<std::pair<std::size_t, std::string>, int> lines_;
  std::size_t stage_ = 0;
  int line_ = 1;
};

}  // namespace

std::string toJson(const Recipe& recipe) {
  Json stages = Json::array();
  for (const Stage& stage : recipe.stages) {
    Json json{{"id", stage.id}, {"type", stage.type->name}};
    if (!stage.label.empty()) json["label"] = stage.label;
    if (stage.bypassed) json["bypassed"] = true;
    for (const Port& input : stage.inputs) json["inputs"].push_back(recipe.nameOf(input));
    json["params"] = Json::object();
    for (std::size_t i = 0; i < stage.settings.size(); ++i) {
      const Parameter& parameter = stage.type->parameters[i];
      json["params"][std::string(parameter.key)] = settingToJson(parameter, stage.settings[i]);
    }
    stages.push_back(json);
  }
  // ASCII, because TIFF and PNG text fields are not UTF-8.
  return Json{{"format", kRecipeFormat},
              {"name", recipe.name},
              {"stages", stages},
              {"results", recipe.results}}
             .dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) +
         "\n";
}

Recipe recipeFromJson(std::string_view text) { return RecipeReader().read(text); }

}  // namespace limen

#include "core/export/opencv_calls.hpp"

#include <format>
#include <map>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "kernels/rules/gray.hpp"

namespace limen {
namespace {

class Translation {
 public:
  Translation(const Recipe& recipe, const Stage& stage, const StageResult* chosen)
      : recipe_(recipe), stage_(stage), chosen_(chosen) {}

  OpenCvCall call() {
    // What takes no more than its own settings, in this order.
    static const std::map<std::string_view, std::pair<const char*, std::vector<const char*>>>
        kPlain{{"crop", {"crop", {"left", "top", "width", "height"}}},
               {"invert", {"invert", {}}},
               {"blur", {"blur", {"sigma", "size"}}},
               {"median", {"median", {"size"}}},
               {"clahe", {"clahe", {"limit", "tiles"}}},
               {"morphology", {"morph", {"operation", "size"}}},
               {"logic", {"combine", {"operation"}}},
               {"fill", {"fill", {"max_area"}}},
               {"page", {"page", {}}}};
    const std::string_view type = stage_.type->name;
    if (const auto plain = kPlain.find(type); plain != kPlain.end()) {
      OpenCvCall made{plain->second.first, stage_.inputs};
      for (const char* key : plain->second.second) made.arguments.push_back(written(stage_, key));
      return made;
    }
    if (type == "gray") return gray();
    if (type == "edges") return canny();
    if (type == "threshold") return threshold();
    // OpenCV's mean of up to 256 pixels is approximate.
    if (type == "local" && is("method", "mean") &&
        stage_.settings[stage_.parameterIndex("size")] > 16)
      return onFirst("adaptive", {written(stage_, "size"), written(stage_, "offset"),
                                  written(stage_, "foreground")});
    if (type == "border")
      return onFirst("keep", {written(stage_, "connectivity"), "0", "0", R"("inside")"});
    if (type == "small")
      return onFirst("keep", {written(stage_, "connectivity"), leastArea(), "0", R"("anywhere")"});
    if (type == "objects" && is("filter", "none"))
      return onFirst("objects", {written(stage_, "connectivity"), leastArea()});
    refuse();
  }

 private:
  [[noreturn]] void refuse(std::string_view orElse = {}) const {
    throw UsageError(std::format(
        "OpenCV cannot reproduce the stage '{}' exactly. {}Limen's library can, from the saved "
        "recipe: limen::Pipeline pipeline(\"mine.limen\"); limen::apply(pipeline, image)",
        stage_.id, orElse));
  }

  static std::string written(const Stage& stage, std::string_view key) {
    const std::size_t index = stage.parameterIndex(key);
    const std::string text = stage.type->parameters[index].format(stage.settings[index]);
    if (!stage.settings[index]) return "AUTO";
    return std::isalpha(text.front()) != 0 ? std::format(R"("{}")", text) : text;
  }

  bool is(std::string_view key, std::string_view word) const {
    return written(stage_, key) == std::format(R"("{}")", word);
  }

  OpenCvCall onFirst(const char* function, std::vector<std::string> arguments) const {
    return {function, {stage_.inputs.front()}, std::move(arguments), frozen_};
  }

  double freeze(std::string_view key) {
    frozen_ = true;
    if (chosen_ == nullptr) refuse("To freeze what it chooses for one image, add --freeze IMAGE. ");
    if (std::isnan(chosen_->figure(key))) refuse();
    return chosen_->figure(key);
  }

  std::string leastArea() {
    const std::string typed = written(stage_, "min_area");
    return typed == "AUTO" ? exactNumber(freeze("min_area")) : typed;
  }

  OpenCvCall gray() const {
    const GrayRule rule = GrayRule::of(
        static_cast<GrayWeights>(stage_.settings[stage_.parameterIndex("weights")].value_or(0)));
    return onFirst(
        "gray", {std::to_string(rule.blue), std::to_string(rule.green), std::to_string(rule.red)});
  }

  OpenCvCall canny() const {
    const Stage& gradient = recipe_.stage(recipe_.upstreamOf({stage_.id}).at(2).stage);
    return {"canny",
            gradient.inputs,
            {written(stage_, "low"), written(stage_, "high"), written(gradient, "aperture"),
             written(gradient, "norm")}};
  }

  OpenCvCall threshold() {
    std::string side = written(stage_, "foreground");
    if (is("foreground", "auto")) side = freeze("foreground") == 0 ? R"("bright")" : R"("dark")";
    if (is("method", "otsu") && is("blank", "divide") && is("dim", "leave"))
      return onFirst("binarise", {side});
    const std::string level =
        is("method", "manual") ? written(stage_, "level") : exactNumber(freeze("level"));
    return onFirst("threshold", {level, side});
  }

  const Recipe& recipe_;
  const Stage& stage_;
  const StageResult* chosen_;
  bool frozen_ = false;
};

}  // namespace

OpenCvCall callFor(const Recipe& recipe, const Port& port, const StageResult* chosen) {
  return Translation(recipe, recipe.stage(port.stage), chosen).call();
}

}  // namespace limen

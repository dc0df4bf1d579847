#include "core/explain/explanation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include <format>

#include "core/errors.hpp"
#include "core/explain/accounts.hpp"
#include "core/text.hpp"

namespace limen {
namespace {

bool covers(const Value& value, Point pixel) {
  return pixel.x >= value.origin.x && pixel.y >= value.origin.y &&
         pixel.x - value.origin.x < value.image.width * value.cell &&
         pixel.y - value.origin.y < value.image.height * value.cell;
}

void conclude(Explanation& whole, Kind kind, std::string_view lastType) {
  if (whole.steps.empty()) {
    whole.verdict = "No stage has touched it";
    return;
  }
  const double value = whole.steps.back()["value"];
  whole.verdict = std::format("Its value is {}", shortNumber(value));
  if (kind == Kind::Mask || kind == Kind::Labels || kind == Kind::Page) {
    whole.foreground = (value > 0) != (kind == Kind::Page);
    whole.verdict = *whole.foreground ? "Foreground" : "Background";
  }
  constexpr std::array kFates{"No edge: too faint", "No edge: suppressed by a rival",
                              "No edge: weak, and joined to nothing strong",
                              "An edge: weak, but rescued", "An edge: strong"};
  if (whole.fate && lastType == "edges")
    whole.verdict = kFates.at(static_cast<std::size_t>(*whole.fate));
}

nlohmann::ordered_json jsonOfPoints(const std::vector<Point>& points) {
  auto list = nlohmann::ordered_json::array();
  for (const Point point : points) list.push_back({point.x, point.y});
  return list;
}

}  // namespace

double Explanation::Step::operator[](std::string_view key) const {
  const auto found = std::ranges::find(numbers, key, &Numbers::value_type::first);
  return found == numbers.end() ? kNaN : found->second;
}

Explanation Explanation::of(Engine& engine, const Recipe& recipe, const Source& source,
                            const Port& port, Point pixel) {
  if (!covers({Kind::Source, source.image()}, pixel))
    throw UsageError(
        std::format("{}, {} is outside the image: x runs from 0 to {}, and y from 0 to {}", pixel.x,
                    pixel.y, source.image().width - 1, source.image().height - 1));
  std::vector<Port> line = recipe.upstreamOf(port);
  std::erase_if(line, [&](const Port& each) {
    return !each.isSource() && recipe.stage(each.stage).bypassed;
  });
  std::ranges::reverse(line);
  const RunResult run = engine.run(recipe, source, line);

  Explanation whole{pixel};
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Stage& stage = recipe.stage(line[i].stage);
    const Value& input = run.values[i - 1];
    if (!covers(run.values[i], pixel)) return {pixel, "It is outside the crop", whole.steps};
    const double value = engine.backend().sample(run.values[i].reading(),
                                                 {{1, 1}, {1.0 * pixel.x, 1.0 * pixel.y}})[0];
    whole.steps.push_back(
        {stage.id, stage.type->name, std::string(stage.title()), {}, {{"value", value}}});
    giveAccount({engine,
                 recipe,
                 source,
                 stage,
                 input,
                 run.values[i],
                 *run.stages[recipe.indexOf(stage.id)],
                 {pixel.x - input.origin.x, pixel.y - input.origin.y}},
                whole);
  }
  conclude(whole, run.values.back().kind, whole.steps.empty() ? "" : whole.steps.back().type);
  return whole;
}

std::string Explanation::text() const {
  constexpr int kWidestPrinted = 4;
  std::string all = std::format("Pixel {}, {}. {}.\n", pixel.x, pixel.y, verdict);
  for (const Step& step : steps) {
    all += std::format("\n{}: {}\n", step.stage, step.text);
    if (!step.window || step.window->radius > kWidestPrinted) continue;
    const auto& window = *step.window;
    const std::size_t side = 2 * window.radius + 1;
    for (std::size_t i = 0; i < side * side; ++i)
      all +=
          std::format(" {:>8}{}", shortNumber(window.values[i]), (i + 1) % side == 0 ? "\n" : "");
    if (!step.weights.empty())
      all += std::format(" {}  weights\n", joined(step.weights, " ", "{:8.4f}"));
  }
  if (!path.empty())
    all += std::format("The strong pixel is {}, {}.\n", path.back().x, path.back().y);
  return all;
}

std::string Explanation::json() const {
  nlohmann::ordered_json json{{"x", pixel.x}, {"y", pixel.y}, {"verdict", verdict}};
  if (fate) json["fate"] = nameOf(*fate);
  if (foreground) json["foreground"] = *foreground;
  if (tipping) json["changes_at"] = {{"parameter", tipping->parameter}, {"value", tipping->value}};
  if (!path.empty()) json["path"] = jsonOfPoints(path);
  json["steps"] = nlohmann::ordered_json::array();
  for (const Step& step : steps) {
    nlohmann::ordered_json own{{"stage", step.stage}, {"type", step.type}, {"text", step.text}};
    for (const auto& [key, value] : step.numbers) own[key] = value;
    if (step.window) own["window"] = step.window.value().values;
    if (!step.weights.empty()) own["weights"] = step.weights;
    if (!step.rivals.empty()) own["rivals"] = jsonOfPoints(step.rivals);
    json["steps"].push_back(own);
  }
  return json.dump();
}

}  // namespace limen

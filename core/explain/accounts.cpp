#include "core/explain/accounts.hpp"

#include <format>
#include <numeric>

#include "core/stages/blur.hpp"
#include "core/stages/edges.hpp"
#include "core/stages/gradient.hpp"
#include "core/stages/gray.hpp"
#include "core/stages/local.hpp"
#include "core/stages/thin.hpp"
#include "core/stages/threshold.hpp"
#include "core/stages/tiles.hpp"
#include "core/text.hpp"
#include "kernels/rules/thinning.hpp"

namespace limen {
namespace {

using Account = Explanation::Step;

template <class... Numbers>
std::string withNumbers(std::string_view words, Numbers... numbers) {
  const auto fill = [words](const auto&... texts) {
    return std::vformat(words, std::make_format_args(texts...));
  };
  return fill(shortNumber(numbers)...);
}

/// A number of few digits that is just above `value`, or just below it.
double justPast(double value, bool upward) {
  const double scale = std::pow(10, 3 - std::floor(std::log10(std::max(std::abs(value), 1e-30))));
  return (upward ? std::floor(value * scale + 0.01) + 1 : std::ceil(value * scale - 0.01) - 1) /
         scale;
}

Explanation::Tipping tippingOf(const std::string& stage, Fate fate, double value, Thresholds now) {
  const double past =
      std::max(justPast(value, fate != Fate::BelowLow && fate != Fate::Dropped), 0.0);
  const bool high = fate >= Fate::Dropped;
  // The other threshold stays, even if it is automatic, unless it is in the way.
  return {stage + (high ? ".high" : ".low"),
          value,
          {std::format("{}.low={}", stage, exactNumber(high ? std::min(now.low, past) : past)),
           std::format("{}.high={}", stage, exactNumber(high ? past : std::max(now.high, past)))}};
}

std::vector<double> channelsAt(const Case& of, const Reading& reading) {
  return of.engine.backend().sample({reading.image, reading.squared},
                                    {{1, 1}, {1.0 * of.pixel.x, 1.0 * of.pixel.y}});
}

/// `border` maps a position into the image, or to -1 where the value counts as 0.
Explanation::Window windowOf(const Case& of, const Reading& reading, int radius,
                             int (*border)(int, int)) {
  const Size size = reading.image.size();
  const Point corner{std::max(of.pixel.x - radius, 0), std::max(of.pixel.y - radius, 0)};
  const Size part{std::min(of.pixel.x + radius + 1, size.width) - corner.x,
                  std::min(of.pixel.y + radius + 1, size.height) - corner.y};
  const std::vector<double> inside = of.engine.backend().sample(
      {reading.image, reading.squared}, {part, {1.0 * corner.x, 1.0 * corner.y}});
  Explanation::Window window{radius};
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int x = border(of.pixel.x + dx, size.width);
      const int y = border(of.pixel.y + dy, size.height);
      window.values.push_back(x < 0 || y < 0 ? 0
                                             : inside[(y - corner.y) * part.width + x - corner.x]);
    }
  }
  return window;
}

void account(const stages::Gray& gray, const Case& of, Account& step) {
  const std::vector<double> rgb = channelsAt(of, of.input.reading());
  if (rgb.size() == 1) {
    step.text = withNumbers("The image is gray already: {}.", step["value"]);
    return;
  }
  const GrayRule rule = gray.ruleFor(of.input);
  for (const double weight : {rule.red, rule.green, rule.blue})
    step.weights.push_back(weight / (rule.red + rule.green + rule.blue));
  step.numbers.insert(step.numbers.end(), {{"red", rgb[0]}, {"green", rgb[1]}, {"blue", rgb[2]}});
  step.text = std::format("{:.3f} × {} + {:.3f} × {} + {:.3f} × {} gives {}.", step.weights[0],
                          shortNumber(rgb[0]), step.weights[1], shortNumber(rgb[1]),
                          step.weights[2], shortNumber(rgb[2]), shortNumber(step["value"]));
}

void account(const stages::Blur& blur, const Case& of, Account& step) {
  const Image image = of.input.plain(of.engine.backend());
  const Taps taps = blur.taps(image.type);
  const double total =
      2 * std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0) - taps.weights[0];
  for (int offset = -taps.radius(); offset <= taps.radius(); ++offset)
    step.weights.push_back(taps.weights[std::abs(offset)] / total);
  step.window = windowOf(of, {image}, taps.radius(), reflect);
  step.text =
      withNumbers("The {0} × {0} window, weighted along its rows and columns, turns {1} into {2}.",
                  2 * taps.radius() + 1, step.window->at(0, 0), step["value"]);
}

void account(const stages::Gradient& gradient, const Case& of, Account& step) {
  const auto& both = std::get<Gradient>(of.result.outputs[0].detail);
  const double gx = channelsAt(of, {both.gx})[0];
  const double gy = channelsAt(of, {both.gy})[0];
  const double magnitude = channelsAt(of, of.result.outputs[0].reading())[0];
  const double degrees = directionDegrees(static_cast<float>(gx), static_cast<float>(gy));
  step.window =
      windowOf(of, {of.input.plain(of.engine.backend())}, gradient.sobel().aperture / 2, replicate);
  step.numbers.insert(step.numbers.end(),
                      {{"gx", gx}, {"gy", gy}, {"magnitude", magnitude}, {"direction", degrees}});
  step.text = withNumbers(
      "Right minus left is {}, and below minus above is {}: a gradient of {}, toward {}°.", gx, gy,
      magnitude, std::round(degrees));
}

void account(const stages::Thin& /*thin*/, const Case& of, Account& step) {
  const auto& gradient = std::get<Gradient>(of.input.detail);
  const double gx = channelsAt(of, {gradient.gx})[0];
  const double gy = channelsAt(of, {gradient.gy})[0];
  Point first{(gx < 0) != (gy < 0) ? 1 : -1, -1};
  if (verticalMargin<double>(gx, gy) < 0) first = {0, -1};
  if (horizontalMargin<double>(gx, gy) < 0) first = {-1, 0};
  step.rivals = {first, {-first.x, -first.y}};
  const auto& window = step.window.emplace(windowOf(
      of, of.input.reading(), 1, [](int at, int extent) { return at < extent ? at : -1; }));
  const double own = window.at(0, 0);
  const double one = window.at(first.x, first.y);
  const double other = window.at(-first.x, -first.y);
  step.numbers.emplace_back("direction",
                            directionDegrees(static_cast<float>(gx), static_cast<float>(gy)));
  const char* words =
      step["value"] > 0
          ? "Its {} stands above its rivals across the edge, {} and {}, so it is a ridge."
          : "Its {} does not beat both rivals across the edge, {} and {}, so it is no ridge.";
  if (step["value"] > 0 && own == other)
    words = "Its {} beats the rival {} and ties with {}. Of two equals the first is the ridge.";
  step.text = withNumbers(words, own, one, other);
}

void account(const stages::Edges& /*edges*/, const Case& of, Explanation& whole) {
  Account& step = whole.steps.back();
  const EdgeMap map(of.engine, of.recipe, of.source, of.stage);
  const Fate fate = whole.fate.emplace(map.fateOf(of.pixel));
  const auto [low, high] = map.thresholds();
  const double strength = map.strengthAt(of.pixel);
  const EdgeMap::Chain chain =
      fate >= Fate::Dropped ? map.chainFrom(of.pixel) : EdgeMap::Chain{kNaN};
  step.numbers.insert(
      step.numbers.end(),
      {{"low", low}, {"high", high}, {"strength", strength}, {"chain_peak", chain.peak}});
  whole.path.clear();
  for (const Point place : fate == Fate::Rescued ? chain.path : std::vector<Point>())
    whole.path.push_back({place.x + map.origin().x, place.y + map.origin().y});
  if (strength > 0)
    whole.tipping = tippingOf(
        of.stage.id, fate, fate == Fate::Dropped || fate == Fate::Rescued ? chain.peak : strength,
        map.thresholds());

  constexpr std::array kWords{
      "Its {0} is not above low, {1}. With low under {0} it would be a candidate.",
      "Its {0} is above low, {1}, but thinning removed it. No threshold makes it an edge.",
      "Its {0} is between low, {1}, and high, {2}, and nothing in its chain is strong. With high "
      "under {3} it would be an edge.",
      "Its {0} is between low, {1}, and high, {2}, and a strong pixel is {4} away along its chain. "
      "With high at {3} it would be dropped.",
      "Its {0} is above high, {2}. With high at {0} it would be strong no more, and at {3} its "
      "whole chain would go."};
  const char* words =
      fate == Fate::BelowLow && !map.isRidge(of.pixel)
          ? "Its {0} is not above low, {1}. Nor is it a ridge, so no threshold makes it an edge."
          : kWords.at(static_cast<std::size_t>(fate));
  step.text = withNumbers(words, strength, low, high, chain.peak,
                          static_cast<double>(chain.path.size()) - 1);
}

/// `whose` says where the level comes from.
void accountForLevel(const Case& of, double level, const std::string& whose, Explanation& whole) {
  Account& step = whole.steps.back();
  const double value = channelsAt(of, {of.input.plain(of.engine.backend())})[0];
  step.numbers.insert(step.numbers.end(), {{"input", value}, {"level", level}});
  step.text = std::isnan(level + value)
                  ? "There is no level here, or no value, so it is background."
                  : std::format("Its {} is {} {}, {}, so it is {}.", shortNumber(value),
                                value > level ? "above" : "not above", whose, shortNumber(level),
                                step["value"] > 0 ? "foreground" : "background");
}

void account(const stages::Threshold& /*threshold*/, const Case& of, Explanation& whole) {
  accountForLevel(of, of.result.figure("level"), "the level", whole);
  Account& step = whole.steps.back();
  Backend& backend = of.engine.backend();
  step.histogram = Distribution::of({Kind::Gray, of.input.plain(backend)}, backend);
  if (!std::isfinite(step["input"] + step["level"])) return;
  const double past =
      step["input"] > step["level"] ? step["input"] : justPast(step["input"], false);
  whole.tipping = {of.stage.id + ".level",
                   step["input"],
                   {std::format("{}.level={}", of.stage.id, exactNumber(past))}};
  step.text += withNumbers(
      " It is above {}% of the image, and changes sides as the level passes {}.",
      std::round(100 *
                 step.histogram->classesAt(step["input"] - step.histogram->binWidth).first.share),
      step["input"]);
}

void account(const stages::Tiles& tiles, const Case& of, Explanation& whole) {
  Backend& backend = of.engine.backend();
  const Image image = of.input.plain(backend);
  const TileThreshold found = tiles.apply(backend, image);
  const TileGrid grid{image.size(), tiles.size};
  std::vector<TileGuide> guides = backend.read(found.guides.get(), grid.size().pixels());
  const TileField field{grid, 0, nullptr, guides.data()};
  const bool borrowed =
      guides[grid.index(of.pixel.x / tiles.size, of.pixel.y / tiles.size)].distance > 0;
  accountForLevel(of, field.levelAt(of.pixel), "the level blended from the tiles around", whole);
  Account& step = whole.steps.back();
  const double own = backend.sample({found.levels, false, tiles.size},
                                    {{1, 1}, {1.0 * of.pixel.x, 1.0 * of.pixel.y}})[0];
  step.numbers.emplace_back("tile_level", own);
  step.text += borrowed ? " Its own tile is blank, and borrows."
                        : withNumbers(" Otsu's level for its own tile is {}.", own);
  step.histogram = Distribution::of({Kind::Gray, image}, backend,
                                    grid.tile(of.pixel.x / tiles.size, of.pixel.y / tiles.size));
}

void account(const stages::Local& local, const Case& of, Explanation& whole) {
  Backend& backend = of.engine.backend();
  const stages::Local::Prepared prepared = local.prepare(backend, of.input.plain(backend));
  const Image& image = prepared.image;
  const auto [zero, unit] = prepared.zeroAndStep(backend);
  LocalRule rule = prepared.rule;
  if (rule.fitsTop) rule.fitTop(static_cast<std::uint32_t>(greatestOf(backend.histogram(image))));
  const std::vector<double> values = windowOf(of, {image}, local.size / 2, replicate).values;
  const int area = local.size * local.size;
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  accountForLevel(of, zero + unit * (sum + rule.sign() * rule.margin(sum, squares, area)) / area,
                  "its window's level", whole);
  Account& step = whole.steps.back();
  step.numbers.insert(
      step.numbers.end(),
      {{"mean", zero + unit * sum / area},
       {"deviation", unit * std::sqrt(std::abs(squares * area - sum * sum)) / area}});
  step.text += withNumbers(" The window has a mean of {} and a deviation of {}.", step["mean"],
                           step["deviation"]);
}

template <class Struct>
bool accountAs(const Case& of, Explanation& whole) {
  const std::optional<Struct> stage = of.stage.as<Struct>();
  if (!stage) return false;
  if constexpr (requires { account(*stage, of, whole); }) {
    account(*stage, of, whole);
  } else {
    account(*stage, of, whole.steps.back());
  }
  return true;
}

template <class... Structs>
bool accountAsAny(const Case& of, Explanation& whole) {
  return (accountAs<Structs>(of, whole) || ...);
}

}  // namespace

std::string shortNumber(double value) {
  if (std::isnan(value)) return "none";
  return std::abs(value) < 1e5 ? std::format("{:.5g}", value + 0.0) : std::format("{:.7g}", value);
}

void giveAccount(const Case& of, Explanation& explanation) {
  if (accountAsAny<stages::Gray, stages::Blur, stages::Gradient, stages::Thin, stages::Edges,
                   stages::Threshold, stages::Tiles, stages::Local>(of, explanation))
    return;
  Account& step = explanation.steps.back();
  const double before = channelsAt(of, of.input.reading())[0];
  step.numbers.emplace_back("input", before);
  step.text = before == step["value"] ? withNumbers("It stays {}.", before)
                                      : withNumbers("{} becomes {}.", before, step["value"]);
  if (of.output.kind == Kind::Labels)
    step.text = step["value"] > 0 ? withNumbers("It is in object {}.", step["value"])
                                  : "It is in no object.";
}

}  // namespace limen

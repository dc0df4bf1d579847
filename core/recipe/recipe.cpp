#include "core/recipe/recipe.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include "core/errors.hpp"

namespace limen {
namespace {

template <class Items, class Key>
std::size_t indexByKey(const Items& items, Key key, std::string_view wanted, std::string_view owner,
                       std::string_view what) {
  const auto found = std::find_if(items.begin(), items.end(),
                                  [&](const auto& item) { return item.*key == wanted; });
  if (found != items.end()) return found - items.begin();
  std::vector<std::string_view> known;
  known.reserve(items.size());
  for (const auto& item : items) known.emplace_back(item.*key);
  throwUnknown(owner.empty() ? std::string(what) : std::format("{} {}", owner, what), wanted,
               known);
}

}  // namespace

Stage Stage::of(const StageType& type, std::string id) {
  Stage stage{std::move(id), &type, std::vector<Port>(type.inputs.size()), {}};
  for (const Parameter& parameter : type.parameters) stage.settings.push_back(parameter.initial);
  return stage;
}

std::size_t Stage::parameterIndex(std::string_view key) const {
  return indexByKey(type->parameters, &Parameter::key, key, id, "parameter");
}

void Stage::set(std::size_t parameter, Setting setting) {
  settings.at(parameter) = setting;
  if (type->follow != nullptr) type->follow(settings, type->parameters[parameter].key);
}

int Recipe::indexOf(std::string_view id) const {
  const Stage* found = find(id);
  return found == nullptr ? -1 : static_cast<int>(found - stages.data());
}

const Stage* Recipe::find(std::string_view id) const {
  const auto found =
      std::ranges::find_if(stages, [id](const Stage& each) { return each.id == id; });
  return found == stages.end() ? nullptr : &*found;
}

Stage& Recipe::stage(std::string_view id) {
  return stages[indexByKey(stages, &Stage::id, id, {}, "stage")];
}

const Stage& Recipe::stage(std::string_view id) const {
  return stages[indexByKey(stages, &Stage::id, id, {}, "stage")];
}

Port Recipe::portNamed(std::string_view portName) const {
  if (portName == kSourceId) return {};
  const std::size_t dot = portName.find('.');
  const Stage& owner = stage(portName.substr(0, dot));
  if (dot == std::string_view::npos) return {owner.id};
  return {owner.id, static_cast<int>(indexByKey(owner.type->outputs, &OutputPort::key,
                                                portName.substr(dot + 1), owner.id, "output"))};
}

std::vector<Port> Recipe::portsNamed(const std::vector<std::string>& names) const {
  std::vector<Port> ports;
  const auto add = [&](const Port& port) {
    if (!std::ranges::contains(ports, port)) ports.push_back(port);
  };
  const auto addOutputsOf = [&](const Stage& owner) {
    const int outputs = owner.bypassed ? 1 : static_cast<int>(owner.type->outputs.size());
    for (int output = 0; output < outputs; ++output) add({owner.id, output});
  };
  for (const std::string& each : names) {
    if (each == "all") {
      std::ranges::for_each(stages, addOutputsOf);
    } else if (const Stage* owner = find(each)) {
      addOutputsOf(*owner);
    } else {
      add(portNamed(each));
    }
  }
  return ports;
}

Port Recipe::firstResult() const {
  const std::vector<Port> ports = portsNamed(results);
  return ports.empty() ? Port{} : ports.front();
}

std::string Recipe::nameOf(const Port& port) const {
  if (port.output == 0) return port.stage;
  const Stage& owner = stage(port.stage);
  return owner.nameOf(owner.type->outputs.at(port.output).key);
}

const Port& Recipe::resolve(const Port& port) const {
  const Port* current = &port;
  while (!current->isSource() && stage(current->stage).bypassed)
    current = &stage(current->stage).inputs.front();
  return *current;
}

Kind Recipe::kindOf(const Port& port) const {
  const auto outputAt = [this](const Port& each) -> const OutputPort& {
    return stage(each.stage).type->outputs.at(each.output);
  };
  const Port* origin = &resolve(port);
  if (origin->isSource()) return Kind::Source;
  const Kind own = outputAt(*origin).kind;
  while (!origin->isSource() && outputAt(*origin).keepsMasks)
    origin = &resolve(stage(origin->stage).inputs.front());
  return !origin->isSource() && outputAt(*origin).kind == Kind::Mask ? Kind::Mask : own;
}

std::vector<Port> Recipe::upstreamOf(const Port& port) const {
  std::vector<Port> line{resolve(port)};
  while (!line.back().isSource()) line.push_back(resolve(stage(line.back().stage).inputs.front()));
  return line;
}

const Port& Recipe::frameOf(const Port& port) const {
  const Port* origin = &resolve(port);
  while (!origin->isSource() && !stage(origin->stage).type->crops)
    origin = &resolve(stage(origin->stage).inputs.front());
  return *origin;
}

Port Recipe::usualInput(const InputPort& input, const Port& first) const {
  std::vector<Port> images = upstreamOf(first);
  std::erase_if(images, [&](const Port& port) { return kindOf(port) != Kind::Gray; });
  if (images.empty() || input.kinds.front() != Kind::Gray) return first;
  return input.unprocessed ? images.back() : images.front();
}

void Recipe::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::size_t dot = assignment.find('.');
  if (equals == std::string_view::npos || dot > equals) {
    throw UsageError(std::format(
        "'{}' is not a setting: write STAGE.PARAMETER=VALUE, such as blur.sigma=2", assignment));
  }
  Stage& target = stage(assignment.substr(0, dot));
  const std::size_t index = target.parameterIndex(assignment.substr(dot + 1, equals - dot - 1));
  target.set(index, target.type->parameters[index].parse(assignment.substr(equals + 1), target.id));
}

std::string Recipe::ownProblemOf(const Stage& stage) const {
  if (stage.bypassed) return {};
  for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
    const InputPort& input = stage.type->inputs[i];
    const Kind given = kindOf(stage.inputs[i]);
    const Port& frame = frameOf(stage.inputs[i]);
    // An image from before a crop is cropped to fit.
    const bool fits = input.kinds.front() == Kind::Gray && given != Kind::Labels
                          ? std::ranges::contains(upstreamOf(stage.inputs.front()), frame)
                          : frame == frameOf(stage.inputs.front());
    if (!fits)
      return std::format(
          "the inputs of {} are cropped differently: connect both after the same crop", stage.id);
    if (input.accepts(given)) continue;
    return std::format(
        "{} takes the {}{} of an earlier stage, not the {} from '{}': connect another input",
        stage.id, limen::nameOf(input.kinds.front()),
        input.kinds.front() != Kind::Mask && input.accepts(Kind::Mask) ? " or mask" : "",
        limen::nameOf(given), nameOf(resolve(stage.inputs[i])));
  }
  return stage.type->conflict != nullptr ? stage.type->conflict(stage.settings, stage.id)
                                         : std::string();
}

std::vector<std::string> Recipe::problems() const {
  std::vector<std::string> found;
  for (const Stage& each : stages) {
    std::string problem = ownProblemOf(each);
    for (const Port& input : each.inputs) {
      if (problem.empty() && !input.isSource() && !found.at(indexOf(input.stage)).empty()) {
        problem = std::format("{} waits for {}, which cannot run", each.id, input.stage);
      }
    }
    found.push_back(std::move(problem));
  }
  return found;
}

void Recipe::check() const {
  for (const std::string& problem : problems()) {
    if (!problem.empty()) throw UsageError(problem);
  }
}

}  // namespace limen

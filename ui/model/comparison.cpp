#include "ui/model/comparison.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/recipe/editing.hpp"
#include "ui/model/film.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {
namespace {

bool showsPanes(Mode mode) { return mode != Mode::Single && mode < Mode::Grid; }

}  // namespace

Comparison::Comparison(Document& document)
    : document_(document), selected_(firstResult()), panes_{selected_} {
  connect(&document, &Document::changed, this, &Comparison::followRecipe);
  connect(&document, &Document::replaced, this, &Comparison::restart);
}

void Comparison::setMode(Mode mode) {
  const Choice shown = panes_[active_];
  if (!showsPanes(mode)) {
    panes_ = {shown ? shown : selected_};
  } else if (mode == Mode::Overlay && (panes_.size() != 2 || !isMask(panes_[1]))) {
    const std::vector<Port> all = document_.recipe().portsNamed({"all"});
    const auto mask = std::ranges::find_if(all, [this](const Port& port) { return isMask(port); });
    panes_ = isMask(shown) || mask == all.end() ? std::vector<Choice>{Port{}, shown}
                                                : std::vector<Choice>{shown, *mask};
  } else if (panes_.size() == 1) {
    const Stage* stage = document_.recipe().find(shown.value().stage);
    panes_ = {stage != nullptr && mode == Mode::Difference ? stage->inputs.front() : Port{},
              stage != nullptr ? shown : firstResult()};
  } else if (mode != Mode::SideBySide && panes_.size() > 2) {
    panes_ = {panes_[0], panes_[std::max(active_, 1)]};
  }
  const auto kept = std::ranges::find_last(panes_, shown);
  active_ = kept.empty() ? 0 : static_cast<int>(kept.begin() - panes_.begin());
  mode_ = mode;
  overlayIsAutomatic_ = false;
  announce();
}

void Comparison::select(const Port& port) {
  selected_ = port;
  // A map of errors has colours of its own.
  if (overlayIsAutomatic_ && !held_ && mode_ == Mode::Overlay &&
      document_.recipe().kindOf(port) == Kind::Agreement)
    setMode(Mode::Single);
  if (!held_ && mode_ == Mode::Sweep) {
    sweep_.shown = port;
  } else if (!held_) {
    if (mode_ == Mode::Overlay) active_ = isMask(port) ? 1 : 0;
    // The pinned result stays where it is.
    if (!panes_[active_]) active_ = active_ == 0 ? 1 : 0;
    panes_[active_] = port;
  }
  announce();
}

void Comparison::activate(int pane) {
  active_ = pane;
  selected_ = panes_[pane].value_or(selected_);
  Q_EMIT selectionChanged();
}

void Comparison::choose(int pane, const Choice& choice) {
  // A single pane always follows the edits.
  if (!choice && !showsPanes(mode_)) {
    setMode(Mode::SideBySide);
    pane = 0;
  }
  panes_[pane] = choice;
  activate(pane);
  Q_EMIT shotsChanged();
}

void Comparison::setPaneCount(int count) {
  if (mode_ != Mode::SideBySide) return;
  count = std::clamp(count, 2, kMostPanes);
  std::vector<Port> unseen = document_.recipe().portsNamed({"all"});
  std::erase_if(unseen, [this](const Port& port) {
    return port.output != 0 || std::ranges::contains(panes_, port);
  });
  const bool grows = count > std::ssize(panes_);
  panes_.resize(count, unseen.empty() ? Port{} : unseen.back());
  activate(grows ? count - 1 : std::min(active_, count - 1));
  Q_EMIT shotsChanged();
}

void Comparison::pin() {
  const Port port = panes_[active_].value_or(selected_);
  pinned_ = {std::make_shared<const Recipe>(document_.recipe()), port,
             tr("A · %1").arg(titleOf(document_.recipe(), port))};
  panes_ = {std::nullopt, port};
  active_ = 1;
  if (!showsPanes(mode_) || mode_ == Mode::Overlay) mode_ = Mode::SideBySide;
  announce();
}

void Comparison::unpin() {
  pinned_.reset();
  if (!std::ranges::contains(panes_, std::optional<Port>())) return announce();
  setMode(Mode::Single);
}

void Comparison::sweep(const std::string& stage, std::size_t parameter,
                       std::vector<Setting> settings) {
  std::erase_if(settings, [&](const Setting& setting) {
    Stage tried = document_.recipe().stage(stage);
    tried.set(parameter, setting);
    return tried.type->parameters[parameter].isChoice() &&
           document_.recipe().ownProblemOf(document_.recipe().stage(stage)).empty() &&
           !document_.recipe().ownProblemOf(tried).empty();
  });
  sweep_ = {stage, parameter, std::move(settings), endOfLine(document_.recipe(), {stage}),
            mode_ == Mode::Sweep ? sweep_.before : mode_};
  mode_ = Mode::Sweep;
  announce();
}

bool Comparison::tryAllMethods() {
  const std::vector<Stage>& stages = document_.recipe().stages;
  const StageType* type = &stageTypeNamed("threshold");
  const auto first = std::ranges::find(stages, type, &Stage::type);
  if (first == stages.end()) return false;
  const Stage& stage =
      selectedStage() != nullptr && selectedStage()->type == type ? *selectedStage() : *first;
  const std::size_t method = stage.parameterIndex("method");
  std::vector<Setting> all;
  while (all.size() < type->parameters[method].choices.size()) all.emplace_back(all.size());
  sweep(stage.id, method, all);
  select({stage.id});
  return true;
}

void Comparison::watch(Act act) {
  act_ = act;
  frame_ = 0;
  if (const Stage* subject = Film::subjectOf(document_.recipe(), selected_, act))
    selected_ = {subject->id};
  panes_[active_] = selected_;
  setMode(Mode::Watch);
}

void Comparison::setFrame(int frame) {
  if (std::exchange(frame_, frame) != frame) Q_EMIT shotsChanged();
}

void Comparison::arrange(Mode mode, const std::vector<Port>& shown, const Port& selected) {
  mode_ = mode;
  panes_.assign(shown.begin(), shown.end());
  active_ = static_cast<int>(
      std::min<std::size_t>(std::ranges::find(shown, selected) - shown.begin(), shown.size() - 1));
  selected_ = selected;
  overlayIsAutomatic_ = false;
  announce();
}

void Comparison::goBack() {
  if (mode_ == Mode::Watch) return setMode(Mode::Single);
  if (mode_ != Mode::Sweep) return;
  mode_ = sweep_.before;
  announce();
}

void Comparison::pick(int shot) {
  if (mode_ == Mode::Sweep) {
    const Sweep done = sweep_;
    mode_ = done.before;
    if (mode_ == Mode::Single) panes_[0] = done.shown;
    document_.set(done.stage, done.parameter, done.settings.at(shot));
    announce();
  } else if (mode_ == Mode::Grid) {
    select(shots().at(shot).port);
  } else {
    activate(shot);
  }
}

Display Comparison::displayOf(const Port& port) const {
  const auto found = displays_.find({port.stage, port.output});
  return found == displays_.end() ? Display{} : found->second;
}

void Comparison::setDisplay(const Port& port, const Display& display) {
  displays_[{port.stage, port.output}] = display;
  Q_EMIT displayChanged();
}

std::vector<Shot> Comparison::shots() const {
  if (mode_ == Mode::Sweep) return sweepShots();
  const auto recipe = std::make_shared<const Recipe>(document_.recipe());
  if (mode_ == Mode::Watch) {
    const Stage* subject = Film::subjectOf(*recipe, selected_, act_);
    return {{recipe, subject != nullptr ? Port{subject->id} : Port{}, {}, {}, act_, frame_}};
  }
  std::vector<Choice> choices = panes_;
  if (mode_ == Mode::Grid) {
    choices = {Port{}};
    for (const Stage& stage : recipe->stages) choices.emplace_back(Port{stage.id});
  }
  const bool besidePinned = std::ranges::contains(choices, std::optional<Port>());
  std::vector<Shot> all;
  all.reserve(choices.size());
  for (const Choice& choice : choices) {
    all.push_back(choice ? Shot{recipe, *choice,
                                (besidePinned ? tr("B · %1") : "%1").arg(titleOf(*recipe, *choice))}
                         : pinned_.value());
  }
  return all;
}

Shot Comparison::shotOnShow() const {
  if (mode_ != Mode::Grid && mode_ != Mode::Sweep) return shots().at(active_);
  return {std::make_shared<const Recipe>(document_.recipe()), selected_, {}};
}

std::pair<Mode, std::vector<Shot>> Comparison::asOnePicture() const {
  if (mode_ == Mode::Overlay || mode_ == Mode::Difference || mode_ == Mode::Watch)
    return {mode_, shots()};
  return {Mode::Single, {shotOnShow()}};
}

std::vector<Shot> Comparison::sweepShots() const {
  std::vector<Shot> all;
  for (const Setting& setting : sweep_.settings) {
    Recipe recipe = document_.recipe();
    Stage& stage = recipe.stage(sweep_.stage);
    stage.set(sweep_.parameter, setting);
    const Parameter& parameter = stage.type->parameters[sweep_.parameter];
    const bool method = parameter.key == "method";
    const QString title =
        (method ? "" : qText(parameter.label) + ' ') + qText(parameter.format(setting));
    all.push_back({std::make_shared<const Recipe>(std::move(recipe)), sweep_.shown, title,
                   method ? sweep_.stage : ""});
  }
  return all;
}

bool Comparison::exists(const Port& port) const {
  const Stage* stage = document_.recipe().find(port.stage);
  return port.isSource() || (stage != nullptr && port.output < std::ssize(stage->type->outputs));
}

bool Comparison::isMask(const Choice& choice) const {
  const Kind kind = choice ? document_.recipe().kindOf(*choice)
                           : pinned_.value().recipe->kindOf(pinned_.value().port);
  return kind == Kind::Mask || kind == Kind::Labels;
}

void Comparison::followRecipe() {
  if (!exists(selected_)) selected_ = firstResult();
  for (Choice& choice : panes_) {
    if (choice && !exists(*choice)) choice = selected_;
  }
  // A sweep was laid out for the recipe as it was.
  if (mode_ == Mode::Sweep) mode_ = sweep_.before;
  announce();
}

void Comparison::restart() {
  displays_.clear();
  if (overlayIsAutomatic_) setMode(Mode::Single);
  select(firstResult());
  if (mode_ != Mode::Single || held_ || document_.recipe().kindOf(selected_) != Kind::Labels)
    return;
  setMode(Mode::Overlay);
  overlayIsAutomatic_ = true;
}

void Comparison::announce() {
  Q_EMIT shotsChanged();
  Q_EMIT selectionChanged();
}

}  // namespace limen::ui

#include "ui/model/results.hpp"

#include <algorithm>

#include <utility>

#include "core/errors.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"
#include "ui/theme.hpp"

namespace limen::ui {

namespace {

void nameOutcome(Showing::Item& item, const RunResult& run) {
  const int index = item.shot.recipe->indexOf(item.shot.chooser);
  if (index < 0 || !run.stages[index] || run.stages[index]->figures.empty()) return;
  const Figure& chosen = run.stages[index]->figures.front();
  item.shot.title += QString(" · %1 %2").arg(qText(chosen.key), figureText(chosen));
}

void showAct(Showing& showing, Engine& engine, const Source& source,
             std::shared_ptr<const Film> earlier) {
  Showing::Item& item = showing.items.front();
  if (item.shot.port.isSource())
    item.problem =
        item.shot.act == Act::Otsu
            ? Film::tr("This needs a Threshold stage. Add one, or choose the otsu recipe.")
            : Film::tr("This needs an Edges stage. Add one, or choose the canny recipe.");
  if (!item.problem.isEmpty()) return;
  showing.film = Film::of(engine, source, item.shot, std::move(earlier));
  item.shot.title = showing.film->titleOf(item.shot);
  item.picture = std::make_shared<Picture>(showing.film->valueOf(item.shot, engine, source),
                                           showing.extent, engine.backend());
}

}  // namespace

std::string problemAt(const Recipe& recipe, const Port& port) {
  if (port.isSource()) return {};
  // The stage at fault says more than those that wait for it.
  const std::vector<std::string> problems = recipe.problems();
  const Stage* stage = &recipe.stage(port.stage);
  while (!problems[recipe.indexOf(stage->id)].empty() && recipe.ownProblemOf(*stage).empty()) {
    const auto faulty = std::ranges::find_if(stage->inputs, [&](const Port& input) {
      return !input.isSource() && !problems[recipe.indexOf(input.stage)].empty();
    });
    stage = &recipe.stage(faulty->stage);
  }
  return problems[recipe.indexOf(stage->id)];
}

Pane Showing::paneOf(int item, Backend& backend, Rect clip, Placement placement,
                     const Display& display) const {
  Pane pane =
      pictureOf(item)->pane(backend, clip, placement,
                            mode == Mode::Difference || mode == Mode::Watch ? Display{} : display);
  if (mode == Mode::Overlay && items[1].picture)
    items[1].picture->mark(backend, pane, placement, {0, HUGE_VAL}, kMarkColour);
  return pane;
}

void Showing::check() const {
  for (const Item& item : items) {
    if (!item.picture) throw UsageError(item.problem.toStdString());
  }
}

Image Showing::render(Backend& backend, double zoom, const Display& display) const {
  check();
  const Size size = zoomed(extent, zoom);
  return backend.download(backend.compose(
      {size,
       kOpaque,
       {paneOf(0, backend, {0, 0, size.width, size.height}, {0, 0, zoom}, display)}}));
}

Showing computeShowing(Engine& engine, const Source& source, Mode mode,
                       const std::vector<Shot>& shots, const Recipe& live,
                       std::shared_ptr<const Film> earlier) {
  Showing showing;
  showing.mode = mode;
  for (const Shot& shot : shots)
    showing.items.push_back({shot, nullptr, sentence(problemAt(*shot.recipe, shot.port))});
  const Size extent = showing.extent = source.image().size();
  if (mode == Mode::Watch) showAct(showing, engine, source, std::move(earlier));
  for (const Showing::Item& leader : showing.items) {
    if (leader.picture || !leader.problem.isEmpty()) continue;
    // All the shots of one recipe are computed together.
    const Recipe& recipe = *leader.shot.recipe;
    std::vector<Showing::Item*> group;
    std::vector<Port> ports;
    for (Showing::Item& item : showing.items) {
      if (item.shot.recipe.get() != &recipe || !item.problem.isEmpty()) continue;
      group.push_back(&item);
      ports.push_back(item.shot.port);
    }
    const RunResult run = engine.run(recipe, source, ports);
    nameOutcome(*group.front(), run);
    showing.milliseconds += run.milliseconds;
    for (std::size_t i = 0; i < group.size(); ++i)
      group[i]->picture = std::make_shared<Picture>(run.values[i], extent, engine.backend());
    for (std::size_t i = 0; i < run.stages.size(); ++i) {
      if (run.stages[i] && recipe == live)
        showing.figures[recipe.stages[i].id] = run.stages[i]->figures;
    }
  }
  if (mode == Mode::Difference && showing.items[0].picture && showing.items[1].picture) {
    const Difference difference =
        engine.backend().difference(showing.items[0].picture->value().reading(),
                                    showing.items[1].picture->value().reading(), extent);
    // Shown as ridges are: from zero, and so that one pixel survives zooming out.
    showing.difference =
        std::make_shared<Picture>(Value{Kind::Ridges, difference.sizes}, extent, engine.backend());
    showing.differing = difference.count;
  }
  return showing;
}

const Survey::Entry* Survey::find(std::string_view id) const {
  const auto found = entries.find(id);
  return found == entries.end() ? nullptr : &found->second;
}

std::optional<Survey> computeSurvey(Engine& engine, const Source& source, const Recipe& recipe,
                                    const std::function<bool()>& interrupted) {
  Survey survey;
  const std::vector<std::string> problems = recipe.problems();
  for (int index = -1; index < std::ssize(recipe.stages); ++index) {
    if (interrupted()) return std::nullopt;
    if (index >= 0 && !problems[index].empty()) continue;
    const Port port = index < 0 ? Port{} : Port{recipe.stages[index].id};
    try {
      const RunResult run =
          engine.run(recipe, source, {&port, 1}, {.timeStages = true, .advise = true});
      Picture picture(run.values[0], source.image().size(), engine.backend());
      const Image thumbnail =
          picture.render(engine.backend(), zoomToFit(picture.extent(), Survey::kThumbnail));
      survey.entries[port.stage] = {run.values[0], picture.range(), qImageOf(thumbnail),
                                    index < 0 ? nullptr : run.stages[index]};
    } catch (const UsageError& error) {
      survey.refusals[port.stage] = error.what();
    }
  }
  return survey;
}

HistogramSubject HistogramSubject::of(const Recipe& recipe, const Port& selected) {
  const auto roleOf = [](const Stage& stage) {
    if (stage.bypassed) return Role::Plain;
    if (stage.type->name == "threshold") return Role::Threshold;
    if (stage.type->name == "tiles") return Role::Tiles;
    return stage.type->name == "edges" ? Role::Edges : Role::Plain;
  };
  // A mask's own histogram says nothing, unlike that of the image behind it.
  Port counted = selected;
  for (const Port& port : recipe.upstreamOf(selected)) {
    counted = port;
    if (port.isSource()) break;
    const Stage& stage = recipe.stage(port.stage);
    if (roleOf(stage) != Role::Plain) return {roleOf(stage), stage.inputs.front(), stage.id};
    const Kind kind = recipe.kindOf(port);
    if (kind != Kind::Mask && kind != Kind::Labels && kind != Kind::Page) break;
  }
  for (const Stage& reader : recipe.stages) {
    const Role role = roleOf(reader);
    if (recipe.resolve(reader.inputs.front()) == counted &&
        (role == Role::Threshold || role == Role::Edges))
      return {role, counted, reader.id};
  }
  return {Role::Plain, counted, {}};
}

Inspection computeInspection(Engine& engine, const Source& source, const Recipe& recipe,
                             const HistogramSubject& subject, std::optional<Rect> part) {
  Value value = engine.run(recipe, source, {&subject.port, 1}).values[0];
  Backend& backend = engine.backend();
  value.image = backend.gray(value.image, {});
  return {subject, part, Distribution::of(value, backend, part),
          std::make_shared<Picture>(value, source.image().size(), backend)};
}

}  // namespace limen::ui

#include "ui/window/guide.hpp"

#include <QDir>

#include "core/errors.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/welcome.hpp"

namespace limen::ui {
namespace {

QString resourceOfSample(const std::string& name) { return ":/samples/" + qText(name) + ".png"; }

void checkImagesOf(const Lesson& lesson) {
  for (const Lesson::Step& step : lesson.steps) {
    const auto* sample = std::get_if<Lesson::Sample>(&step.image);
    if (sample != nullptr && !sampleResources().contains(resourceOfSample(sample->name)))
      throw UsageError("the lesson names a sample that Limen lacks, '" + sample->name +
                       "'. File > Open Sample lists them");
    const auto* file = std::get_if<std::filesystem::path>(&step.image);
    if (file != nullptr) ImageFile(*file).info(0);
  }
}

}  // namespace

Guide::Guide(Session& session, Viewer& viewer, Inspector& inspector, CaptionBar& caption)
    : QObject(&caption),
      session_(session),
      viewer_(viewer),
      inspector_(inspector),
      caption_(caption) {
  connect(&caption, &CaptionBar::stepAsked, this, &Guide::step);
  connect(&caption, &CaptionBar::endAsked, this,
          [this] { presenting_ ? setPresenting(false) : endLesson(); });
  connect(&session, &Session::showingChanged, this, &Guide::aim, Qt::QueuedConnection);
  connect(&session.comparison(), &Comparison::selectionChanged, this, &Guide::captionStage);
}

const std::vector<Lesson>& Guide::builtinLessons() {
  static const std::vector<Lesson> kLessons = [] {
    std::vector<Lesson> lessons;
    for (const QFileInfo& each : QDir(":/lessons").entryInfoList(QDir::Files, QDir::Name)) {
      QFile file(each.filePath());
      if (file.open(QIODevice::ReadOnly))
        lessons.push_back(Lesson::fromJson(file.readAll().toStdString(), {}));
    }
    return lessons;
  }();
  return kLessons;
}

void Guide::start(const Lesson& lesson) {
  if (!lesson_) usersImage_ = session_.album().currentId();
  lesson_ = lesson;
  step_ = 0;
  showStep();
  Q_EMIT changed();
}

void Guide::open(const QString& path) {
  try {
    const Lesson lesson = Lesson::read(std::filesystem::absolute(pathOf(path)));
    checkImagesOf(lesson);
    start(lesson);
  } catch (const std::runtime_error& error) {
    Q_EMIT session_.failed(sentence(error.what()));
  }
}

void Guide::endLesson() {
  if (!std::exchange(lesson_, std::nullopt)) return;
  Album& album = session_.album();
  inspector_.showTab(Inspector::Tab::Histogram);
  session_.comparison().setMode(Mode::Single);
  session_.document().bringBack();
  album.show(album.rowWithId(usersImage_));
  album.close(album.rowWithId(lessonsImage_));
  viewer_.fit();
  captionStage();
  Q_EMIT changed();
}

void Guide::setPresenting(bool presenting) {
  presenting_ = presenting;
  caption_.setLarge(presenting);
  captionStage();
  Q_EMIT changed();
}

void Guide::step(int by) {
  if (lesson_) {
    if (step_ + by < 0 || step_ + by >= std::ssize(lesson_->steps)) return;
    step_ += by;
    return showStep();
  }
  const Recipe& recipe = session_.recipe();
  const int index = recipe.indexOf(session_.comparison().selected().stage) + by;
  if (index >= -1 && index < std::ssize(recipe.stages))
    session_.comparison().select(index < 0 ? Port{} : Port{recipe.stages[index].id});
}

void Guide::showStep() {
  if (!lesson_) return;
  const Lesson& lesson = *lesson_;
  const Lesson::Step& step = lesson.steps[step_];
  constexpr auto kFirstAct = static_cast<std::size_t>(Mode::Grid) + 1;
  showImage(step);
  session_.document().borrow(step.recipe);
  session_.setMarks({});
  session_.comparison().arrange(step.view < kFirstAct ? static_cast<Mode>(step.view) : Mode::Single,
                                step.shown, step.selected);
  inspector_.showTab(step.explained ? Inspector::Tab::Explain : Inspector::Tab::Histogram);
  if (step.view >= kFirstAct) session_.comparison().watch(static_cast<Act>(step.view - kFirstAct));
  caption_.say(qText(lesson.title), qText(step.say), qText(step.invitation), step_,
               static_cast<int>(lesson.steps.size()));
  aiming_ = true;
}

void Guide::showImage(const Lesson::Step& step) {
  Album& album = session_.album();
  const int before = lessonsImage_;
  if (const auto* sample = std::get_if<Lesson::Sample>(&step.image))
    lessonsImage_ = album.add(imageOf(QImage(resourceOfSample(sample->name))), qText(sample->name));
  if (const auto* pattern = std::get_if<Pattern>(&step.image)) lessonsImage_ = album.add(*pattern);
  if (const auto* file = std::get_if<std::filesystem::path>(&step.image))
    lessonsImage_ = album.addFirstPage(qPath(*file));
  album.close(album.rowWithId(before));
}

void Guide::aim() {
  const auto cell = viewer_.cellNear({});
  const Loaded& loaded = session_.album().loaded();
  if (!aiming_ || !lesson_ || !cell || loaded.id != lessonsImage_ ||
      viewer_.extent() != loaded.info.size)
    return;
  aiming_ = false;
  const Lesson::Step& step = lesson_->steps[step_];
  viewer_.fit();
  if (step.centre)
    viewer_.hold(*cell, QPointF(step.centre->x + 0.5, step.centre->y + 0.5),
                 cell->viewport.center(), step.zoom);
  if (step.explained)
    session_.setMarks({.explained = QPoint(step.explained->x, step.explained->y)});
}

void Guide::captionStage() {
  if (lesson_) return;
  if (!presenting_) return caption_.hide();
  const Recipe& recipe = session_.recipe();
  const Stage* stage = session_.comparison().selectedStage();
  const Port& selected = session_.comparison().selected();
  caption_.say(
      titleOf(recipe, selected),
      stage != nullptr ? qText(stage->type->help) : tr("The image that every stage starts from."),
      {}, recipe.indexOf(selected.stage) + 1, static_cast<int>(recipe.stages.size()) + 1);
}

}  // namespace limen::ui

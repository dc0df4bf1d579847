#include "ui/model/session.hpp"

#include "core/errors.hpp"
#include "core/recipe/editing.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

Session::Session(SessionOptions options) : options_(options) {
  constexpr int kPauseMilliseconds = 80;
  pause_.setSingleShot(true);
  pause_.setInterval(kPauseMilliseconds);
  connect(&pause_, &QTimer::timeout, this, &Session::askForInspection);
  connect(&pause_, &QTimer::timeout, this, &Session::askForExplanation);
  connect(&pause_, &QTimer::timeout, this, &Session::askForCensus);
  connect(&pause_, &QTimer::timeout, this, &Session::askForSurvey);
  connect(&comparison_, &Comparison::shotsChanged, this, &Session::askForShowing);
  connect(&comparison_, &Comparison::selectionChanged, &pause_, qOverload<>(&QTimer::start));
  connect(&album_, &Album::loadedChanged, this, [this] {
    // Marks carry over between images of one size, such as the pages of a stack.
    if (std::exchange(markedSize_, album_.loaded().info.size) != album_.loaded().info.size)
      marks_ = {};
    startOver();
    if (album_.rowCount() == 0) giveMemoryBack();
  });
  connect(&worker_, &Worker::failed, this, &Session::failed);
  connect(&album_, &Album::failed, this, &Session::failed);
  connect(&document_, &Document::refused, this, &Session::failed);
  useGpu(options.useGpu);
}

std::vector<Figure> Session::figuresOf(const std::string& stage) const {
  const auto found = figures_.find(stage);
  return found == figures_.end() ? std::vector<Figure>() : found->second;
}

std::vector<Notice> Session::noticesOf(const std::string& stage) const {
  std::vector<Notice> notices;
  if (const auto refusal = survey_.refusals.find(stage); refusal != survey_.refusals.end())
    return {{sentence(refusal->second).toStdString()}};
  if (stage == kSourceId) {
    for (const std::string& text : album_.loaded().info.notices) notices.push_back({text});
  } else if (const Survey::Entry* entry = survey_.find(stage); entry != nullptr && entry->result) {
    notices = entry->result->notices;
  }
  return notices;
}

void Session::setMarks(const Marks& marks) {
  const std::optional<QPoint> explained = std::exchange(marks_, marks).explained;
  // For a moment after an image has loaded, the view still shows the one before.
  const QRect image(0, 0, markedSize_.width, markedSize_.height);
  if (marks.cursor && !image.contains(*marks.cursor)) marks_.cursor.reset();
  if (marks.explained && !image.contains(*marks.explained)) marks_.explained.reset();
  if (marks_.explained != explained) askForExplanation();
  if (marks.region && !image.contains(QRect(marks.region->x, marks.region->y, marks.region->width,
                                            marks.region->height)))
    marks_.region.reset();
  // A moving cursor must not slow a drag down, so it waits with the rest while edits are arriving.
  if (!pause_.isActive()) askForInspection();
  Q_EMIT marksChanged();
}

void Session::setExplaining(bool explaining) {
  explaining_ = explaining;
  Marks marks = marks_;
  if (!explaining) marks.explained.reset();
  setMarks(marks);
}

std::optional<Rect> Session::hoveredTile() const {
  const HistogramSubject subject = HistogramSubject::of(recipe(), comparison_.selected());
  if (subject.role != HistogramSubject::Role::Tiles || !marks_.cursor) return std::nullopt;
  const Stage& stage = recipe().stage(subject.stage);
  const Survey::Entry* entry = survey_.find(subject.stage);
  if (entry == nullptr) return std::nullopt;
  const auto [left, top] = entry->value.origin;
  const Size size = entry->value.image.size();
  if (!QRect(left, top, size.width, size.height).contains(*marks_.cursor)) return std::nullopt;
  const TileGrid grid{size, static_cast<int>(stage.settings[stage.parameterIndex("size")].value())};
  const Rect tile = grid.tile((marks_.cursor->x() - left) / grid.tileSize,
                              (marks_.cursor->y() - top) / grid.tileSize);
  return Rect{tile.x + left, tile.y + top, tile.width, tile.height};
}

void Session::useGpu(bool gpu) {
  whyNotGpu_.clear();
  std::unique_ptr<Backend> computing;
  try {
    viewBackend_ = gpu ? makeCudaBackend() : makeCpuBackend();
    computing = gpu ? makeCudaBackend() : makeCpuBackend();
  } catch (const DeviceError& error) {
    whyNotGpu_ = qText(error.what());
    viewBackend_ = makeCpuBackend();
    computing = makeCpuBackend();
  }
  processor_ = qText(computing->description());
  // The last quarter is for the open image, its pictures, and buffers that wait for reuse.
  auto engine = std::make_shared<Engine>(
      std::move(computing),
      EngineOptions{.cacheBytes = options_.cacheBytes / 4 * 3, .mayFallBack = true});
  showing_ = {};
  worker_.runErrand([this, engine]() -> Worker::Delivery {
    engine_ = engine;
    return {};
  });
  startOver();
  Q_EMIT processorChanged();
}

void Session::giveMemoryBack() {
  viewBackend_->trimMemory();
  worker_.runErrand([this]() -> Worker::Delivery {
    engine_->forget();
    return {};
  });
}

bool Session::withResults(const std::function<void(Backend&)>& work) {
  try {
    work(*viewBackend_);
    return true;
  } catch (const std::exception&) {
    // Later, since this may be in the middle of painting.
    QMetaObject::invokeMethod(
        this,
        [this, onGpu = usesGpu(), reason = describeCurrentException()] {
          onGpu ? leaveGpu(qText(reason)) : Q_EMIT failed(sentence(reason));
        },
        Qt::QueuedConnection);
    return false;
  }
}

void Session::runErrand(std::function<QString(Engine&)> work) {
  worker_.runErrand([this, work = std::move(work)]() -> Worker::Delivery {
    return [this, message = engine_->resiliently([&] { return work(*engine_); })] {
      Q_EMIT told(message);
    };
  });
}

template <class Work, class Deliver>
void Session::ask(Lane lane, Work work, Deliver deliver) {
  if (!album_.loaded().source.image()) return;
  worker_.post(
      lane,
      [this, work = std::move(work), deliver = std::move(deliver), source = album_.loaded().source,
       recipe = recipe(), epoch = epoch_]() -> Worker::Delivery {
        auto result = engine_->resiliently([&] { return work(*engine_, source, recipe); });
        engine_->backend().finish();
        return [this, deliver, epoch, result = std::move(result),
                fallback = engine_->fallbackReason()] {
          if (epoch != epoch_) return;
          fallback.empty() ? deliver(result) : leaveGpu(qText(fallback));
        };
      });
}

void Session::askForShowing() {
  ask(
      kShowing,
      [mode = comparison_.mode(), shots = comparison_.shots(), film = showing_.film](
          Engine& engine, const Source& source, const Recipe& live) {
        return computeShowing(engine, source, mode, shots, live, film);
      },
      [this](const Showing& showing) {
        showing_ = showing;
        for (const auto& [stage, figures] : showing.figures) figures_[stage] = figures;
        Q_EMIT showingChanged();
      });
  pause_.start();
}

void Session::askForInspection() {
  const HistogramSubject subject = HistogramSubject::of(recipe(), comparison_.selected());
  const std::optional<Rect> part = hoveredTile() ? hoveredTile() : marks_.region;
  const auto wanted = std::tuple(subject, keyOf(recipe(), subject.port), part);
  if (std::exchange(inspected_, wanted) == wanted) return;
  ask(
      kInspection,
      [subject, part](Engine& engine, const Source& source, const Recipe& live) {
        return problemAt(live, subject.port).empty()
                   ? std::optional(computeInspection(engine, source, live, subject, part))
                   : std::nullopt;
      },
      [this](const std::optional<Inspection>& inspection) {
        const bool sameSubject =
            inspection && inspection_ && inspection->subject == inspection_->subject;
        if (!sameSubject) marks_.brush.reset();
        inspection_ = inspection;
        Q_EMIT inspectionChanged();
      });
}

void Session::askForExplanation() {
  const Port port = endOfLine(recipe(), {comparison_.selected().stage});
  if (!marks_.explained || !problemAt(recipe(), port).empty()) {
    if (std::exchange(explanation_, std::nullopt)) Q_EMIT explanationChanged();
    return;
  }
  ask(
      kExplanation,
      [port, pixel = *marks_.explained](Engine& engine, const Source& source, const Recipe& live) {
        return Explanation::of(engine, live, source, port, {pixel.x(), pixel.y()});
      },
      [this](const Explanation& explanation) {
        if (!marks_.explained) return;
        explanation_ = explanation;
        Q_EMIT explanationChanged();
      });
}

void Session::askForCensus() {
  const std::optional<Port> port = labelsFor(recipe(), comparison_.selected());
  if (!port) return takeCensus(nullptr);
  const ResultKey key = keyOf(recipe(), *port);
  if (census_ && census_->port == *port && census_->key == key) return;
  ask(
      kCensus,
      [port = *port, key, size = album_.loaded().info.pixelSize](
          Engine& engine, const Source& source, const Recipe& live) {
        const Value labels = engine.run(live, source, {&port, 1}).values[0];
        return std::make_shared<const Census>(
            Census{port, key, ObjectTable::of(labels, engine.backend(), size)});
      },
      [this](const std::shared_ptr<const Census>& census) {
        if (labelsFor(recipe(), comparison_.selected()) == census->port) takeCensus(census);
      });
}

void Session::takeCensus(std::shared_ptr<const Census> census) {
  if (census == census_) return;
  census_ = std::move(census);
  marks_.object.reset();
  Q_EMIT censusChanged();
}

void Session::askForCountCurve() {
  const std::optional<Port> labels = labelsFor(recipe(), comparison_.selected());
  const auto subject =
      labels ? CountCurve::Subject::of(
                   recipe(), *labels, [this](const std::string& stage) { return figuresOf(stage); })
             : std::nullopt;
  const ResultKey key = subject ? keyOf(subject->recipe, subject->labels) : 0;
  if (std::exchange(countCurveKey_, key) == key) return;
  countCurve_.reset();
  Q_EMIT countCurveChanged();
  if (!subject) return;
  ask(
      kCountCurve,
      [this, subject = *subject](Engine& engine, const Source& source, const Recipe& /*live*/) {
        return computeCountCurve(engine, source, subject, [this] {
          return worker_.hasWaiting(kCountCurve) || worker_.hasErrands();
        });
      },
      [this, key](const std::optional<CountCurve>& curve) {
        if (key != countCurveKey_) return;
        countCurve_ = curve;
        if (curve) return Q_EMIT countCurveChanged();
        // It gave way to other work. While edits are arriving, the next survey asks again.
        countCurveKey_.reset();
        if (!pause_.isActive()) askForCountCurve();
      });
}

void Session::askForSurvey() {
  ask(
      kSurvey,
      [this](Engine& engine, const Source& source, const Recipe& live) {
        return computeSurvey(engine, source, live, [this] { return worker_.hasWaiting(kShowing); });
      },
      [this, surveyed = recipe()](const std::optional<Survey>& survey) {
        if (!survey || surveyed != recipe()) return;
        survey_ = *survey;
        figures_.clear();
        for (const auto& [stage, entry] : survey_.entries) {
          if (entry.result) figures_[stage] = entry.result->figures;
        }
        Q_EMIT surveyChanged();
        askForCountCurve();
      });
}

void Session::startOver() {
  ++epoch_;
  if (!album_.loaded().source.image()) showing_ = {};
  // While frames are passing, the rest waits for a pause, and the last numbers stay until the next.
  const bool passing = album_.loaded().source.isPassing();
  const bool surveyed = !std::exchange(survey_, {}).entries.empty();
  inspected_.reset();
  countCurve_.reset();
  countCurveKey_.reset();
  takeCensus(nullptr);
  askForShowing();
  if (!passing || nextPassingHistogram_.hasExpired()) {
    askForInspection();
    nextPassingHistogram_.setRemainingTime(200);
  }
  if (std::exchange(explanation_, std::nullopt)) Q_EMIT explanationChanged();
  if (passing && !surveyed) return;
  inspection_.reset();
  figures_.clear();
  if (!passing) {
    askForCensus();
    askForSurvey();
  }
  Q_EMIT surveyChanged();
  Q_EMIT inspectionChanged();
  Q_EMIT marksChanged();
}

void Session::leaveGpu(const QString& reason) {
  if (!usesGpu()) return;
  useGpu(false);
  whyNotGpu_ = reason;
  Q_EMIT processorChanged();
  Q_EMIT failed(tr("Limen is carrying on with the CPU, because %1.").arg(reason));
}

}  // namespace limen::ui

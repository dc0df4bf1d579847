#include "ui/panels/watch_panel.hpp"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>

#include "ui/model/parameter_scale.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/plots/film_plot.hpp"

namespace limen::ui {
namespace {

/// A drag on the curve sets the high threshold.
class FilmView : public QWidget {
 public:
  explicit FilmView(Session& session) : session_(session) {
    setObjectName("film");
    setAccessibleName(WatchPanel::tr("The numbers of the frame on show"));
    setFont(resized(font(), 0.92));
    connect(&session, &Session::showingChanged, this, qOverload<>(&QWidget::update));
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Showing& showing = session_.showing();
    if (!showing.film) return;
    QPainter painter(this);
    FilmPlot{*showing.film, showing.film->frameOf(showing.items.front().shot)}.paint(
        painter, rect(), Theme::current());
  }

  void mousePressEvent(QMouseEvent* event) override {
    const auto& film = session_.showing().film;
    if (!film || !film->flood) return;
    held_ = FilmPlot::curvePlot(*film->flood, rect(), font()).axes();
    if (!held_->area.contains(event->position())) return held_.reset();
    session_.document().beginDrag();
    mouseMoveEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    const Stage* edges =
        Film::subjectOf(session_.recipe(), session_.comparison().selected(), Act::Fates);
    if (!held_ || edges == nullptr) return;
    const std::size_t high = edges->parameterIndex("high");
    const double low = held_->values.low;
    const double wanted = std::max(
        ParameterScale(session_, *edges, high).tidy(held_->valueAt(event->position().x())), low);
    session_.document().edit(WatchPanel::tr("Change High"), [&](Recipe& recipe) {
      // The curve holds for this low threshold only.
      recipe.stage(edges->id).set(edges->parameterIndex("low"), low);
      recipe.stage(edges->id).set(high, wanted);
    });
  }

  void mouseReleaseEvent(QMouseEvent* /*event*/) override {
    held_.reset();
    session_.document().endDrag();
  }

 private:
  Session& session_;
  std::optional<Axes> held_;
};

}  // namespace

WatchPanel::WatchPanel(Session& session)
    : session_(session), play_(iconButton("play", tr("Play or pause (Space)"))) {
  Comparison& comparison = session.comparison();
  auto* acts = new QHBoxLayout;
  for (const auto& [name, word, description] :
       {std::tuple("act-fates", tr("Fates"), tr("What became of every pixel")),
        {"act-hysteresis", tr("Hysteresis"), tr("Strong pixels rescue weak ones, wave by wave")},
        {"act-otsu", tr("Otsu"), tr("The level sweeps through the histogram")}}) {
    const auto act = static_cast<Act>(acts_.size());
    acts->addWidget(acts_.emplace_back(wordButton(name, word, description)));
    acts_.back()->setCheckable(true);
    connect(acts_.back(), &QToolButton::clicked, this,
            [&comparison, act] { comparison.watch(act); });
  }
  acts->addStretch();
  scrubber_->setObjectName("scrubber");
  scrubber_->setAccessibleName(tr("Frame"));
  auto* transport = new QHBoxLayout;
  transport->addWidget(play_);
  transport->addWidget(scrubber_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 8, 8, 4);
  column->addLayout(acts);
  column->addLayout(transport);
  column->addWidget(new FilmView(session), 1);

  connect(play_, &QToolButton::clicked, this, &WatchPanel::togglePlaying);
  connect(scrubber_, &QSlider::valueChanged, this, [this](int frame) {
    clock_.stop();
    session_.comparison().setFrame(frame);
  });
  connect(&clock_, &QTimer::timeout, this, &WatchPanel::advance);
  connect(&comparison, &Comparison::selectionChanged, this, &WatchPanel::refresh);
  connect(&session, &Session::showingChanged, this, &WatchPanel::refresh);
}

void WatchPanel::togglePlaying() {
  Comparison& comparison = session_.comparison();
  if (comparison.act() == Act::Fates) comparison.watch(Act::Hysteresis);
  if (!clock_.isActive() && comparison.frame() >= lastFrame()) comparison.setFrame(0);
  constexpr int kFilmMilliseconds = 6000;
  clock_.isActive() ? clock_.stop()
                    : clock_.start(std::clamp(kFilmMilliseconds / (lastFrame() + 1), 16, 400));
  refresh();
}

int WatchPanel::lastFrame() const {
  return session_.showing().film ? session_.showing().film->lastFrame() : 0;
}

void WatchPanel::advance() {
  Comparison& comparison = session_.comparison();
  if (comparison.frame() < lastFrame()) return comparison.setFrame(comparison.frame() + 1);
  if (!session_.busy()) clock_.stop();
  refresh();
}

void WatchPanel::refresh() {
  const Comparison& comparison = session_.comparison();
  const bool moves = comparison.mode() == Mode::Watch && comparison.act() != Act::Fates;
  if (!moves) clock_.stop();
  if (comparison.mode() != Mode::Watch) return;
  for (std::size_t i = 0; i < acts_.size(); ++i)
    acts_[i]->setChecked(comparison.act() == static_cast<Act>(i));
  play_->setVisible(moves);
  play_->setIcon(icon(clock_.isActive() ? "pause" : "play"));
  scrubber_->setVisible(moves);
  const QSignalBlocker quiet(scrubber_);
  scrubber_->setRange(0, lastFrame());
  scrubber_->setValue(comparison.frame());
}

}  // namespace limen::ui

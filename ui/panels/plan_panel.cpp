#include "ui/panels/plan_panel.hpp"

#include <QBoxLayout>
#include <QPainter>

#include "core/engine/planner.hpp"
#include "core/explain/race.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

/// One call to the back end, with the bytes of the images that go in and come out.
struct Pass {
  QStringList stages;
  qint64 fused = 0;
  qint64 apart = 0;
};

qint64 bytesIn(const Value& value) {
  const auto bytesOfImage = [](const Image& image) { return image.pixels() * image.pixelBytes(); };
  const auto* gradient = std::get_if<Gradient>(&value.detail);
  return bytesOfImage(value.image) + (gradient != nullptr ? 2 * bytesOfImage(gradient->gx) : 0);
}

std::vector<Pass> passesOf(const Recipe& recipe, const Survey& survey) {
  const auto bytesAt = [&](const std::string& id) {
    return survey.find(id) != nullptr ? bytesIn(survey.find(id)->value) : 0;
  };
  std::vector<Port> wanted = recipe.portsNamed(recipe.results);
  std::erase_if(wanted, [&](const Port& port) { return !problemAt(recipe, port).empty(); });
  std::vector<Pass> passes;
  for (const Step& step :
       plan(recipe, wanted, [](int /*stage*/, unsigned /*outputs*/) { return false; }, true)) {
    Pass& pass = passes.emplace_back();
    for (const int index : step.stages) {
      const Stage& stage = recipe.stages[index];
      qint64 read = 0;
      for (const Port& input : stage.inputs) read += bytesAt(input.stage);
      // A gray image passes through the gray stage without being touched.
      const bool idle = stage.type->name == "gray" && read == bytesAt(stage.id);
      pass.stages << titleOf(recipe, {stage.id});
      pass.apart += idle ? 0 : read + bytesAt(stage.id);
      pass.fused += (index == step.stages.front() ? read : 0) +
                    (index == step.stages.back() ? bytesAt(stage.id) : 0);
    }
    pass.fused = std::min(pass.fused, pass.apart);
  }
  return passes;
}

class PassesView : public QWidget {
 public:
  explicit PassesView(Session& session) {
    setObjectName("passes");
    connect(&session, &Session::surveyChanged, this, [this, &session] {
      passes_ = session.survey().entries.empty() ? std::vector<Pass>()
                                                 : passesOf(session.recipe(), session.survey());
      QStringList words;
      for (const Pass& pass : passes_) words << pass.stages.join(" + ") + ": " + trafficOf(pass);
      setAccessibleDescription(words.join('\n'));
      setFixedHeight(static_cast<int>(passes_.size()) * rowHeight());
      update();
    });
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const Theme& theme = Theme::current();
    QPainter painter(this);
    double most = 1;
    for (const Pass& pass : passes_) most = std::max(most, static_cast<double>(pass.apart));
    const int line = fontMetrics().height();
    for (const Pass& pass : passes_) {
      painter.setPen(theme.text);
      painter.drawText(QRect(0, 0, width(), line),
                       fontMetrics().elidedText(pass.stages.join(" + "), Qt::ElideMiddle, width()));
      for (const auto& [bytes, colour] :
           {std::pair(pass.apart, theme.line), {pass.fused, theme.accent}})
        painter.fillRect(QRectF(0, line + 2, width() * static_cast<double>(bytes) / most, 7),
                         colour);
      painter.setPen(theme.faint);
      painter.drawText(QRect(0, line + 11, width(), line), trafficOf(pass));
      painter.translate(0, rowHeight());
    }
  }

 private:
  int rowHeight() const { return 2 * fontMetrics().height() + 20; }

  static QString trafficOf(const Pass& pass) {
    const auto sizeText = [](qint64 bytes) {
      return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
    };
    if (pass.apart == 0) return PlanPanel::tr("Nothing to do");
    return pass.fused < pass.apart ? PlanPanel::tr("Fused: %1 in place of %2")
                                         .arg(sizeText(pass.fused), sizeText(pass.apart))
                                   : sizeText(pass.fused);
  }

  std::vector<Pass> passes_;
};

QString describeRace(const Race& race) {
  const auto line = [](const Race::Runner& runner) {
    return QString("%1 (%2)").arg(durationText(runner.milliseconds), qText(runner.processor));
  };
  const QString cpu = PlanPanel::tr("CPU: %1").arg(line(race.cpu));
  if (!race.gpu) return PlanPanel::tr("%1\nGPU: %2.").arg(cpu, qText(race.whyNoGpu));
  return PlanPanel::tr("%1\nGPU: %2\n%3")
      .arg(cpu, line(*race.gpu),
           race.differingPixels == 0 ? PlanPanel::tr("The results are equal in every pixel.")
                                     : PlanPanel::tr("%1 pixels differ, which is a fault in Limen.")
                                           .arg(race.differingPixels));
}

}  // namespace

PlanPanel::PlanPanel(Session& session) : session_(session), outcome_(wrappedLabel()) {
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  outcome_->setObjectName("race");
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(12, 8, 12, 8);
  column->addWidget(wrappedLabel(tr("How the GPU runs it"), "heading"));
  column->addWidget(wrappedLabel(tr("Stages are fused where nothing else needs what passes between "
                                    "them. The bars are the bytes of the images read and written."),
                                 "faint"));
  column->addWidget(new PassesView(session));
  column->addWidget(button_);
  column->addWidget(outcome_);
  column->addStretch();
  setWidget(page);
  connect(button_, &QPushButton::clicked, this, &PlanPanel::race);
  const auto forget = [this] {
    ++changes_;
    outcome_->clear();
  };
  connect(&session.document(), &Document::changed, this, forget);
  connect(&session.album(), &Album::loadedChanged, this, forget);
  connect(&racer_, &Worker::failed, outcome_, &QLabel::setText);
}

void PlanPanel::race() {
  outcome_->setText(tr("Timing…"));
  racer_.post(0,
              [this, asked = changes_, recipe = session_.recipe(),
               source = session_.album().loaded().source]() -> Worker::Delivery {
                return [this, asked, words = describeRace(Race::of(recipe, source))] {
                  if (asked == changes_) outcome_->setText(words);
                };
              });
}

}  // namespace limen::ui

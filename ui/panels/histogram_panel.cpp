#include "ui/panels/histogram_panel.hpp"

#include <QBoxLayout>

#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {

HistogramPanel::HistogramPanel(Session& session)
    : session_(session),
      view_(new HistogramView(session)),
      heading_(plainLabel({}, "heading")),
      logarithmic_(
          wordButton("logarithmic", tr("Log"), tr("Show the counts on a logarithmic scale"))),
      automatic_(wordButton("automatic", tr("Auto"), tr("Choose the level automatically again"))),
      adopt_(wordButton("adopt", tr("Use"),
                        tr("Use the rectangle's Otsu level for the whole image"))) {
  logarithmic_->setCheckable(true);
  heading_->setMinimumWidth(1);
  view_->setFont(resized(font(), 0.92));
  auto* header = new QHBoxLayout;
  header->setContentsMargins(12, 4, 8, 0);
  header->setSpacing(4);
  header->addWidget(heading_, 1);
  for (QToolButton* button : {adopt_, automatic_, logarithmic_}) header->addWidget(button);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(2);
  column->addLayout(header);
  column->addWidget(view_, 1);
  connect(logarithmic_, &QToolButton::clicked, this, &HistogramPanel::toggleLogarithmic);
  connect(automatic_, &QToolButton::clicked, this, &HistogramPanel::returnToAutomatic);
  connect(adopt_, &QToolButton::clicked, this, &HistogramPanel::adoptRegionsLevel);
  connect(&session, &Session::inspectionChanged, this, &HistogramPanel::refresh);
  connect(&session.document(), &Document::changed, this, &HistogramPanel::refresh);
  refresh();
}

void HistogramPanel::toggleLogarithmic() {
  view_->setLogarithmic(!view_->logarithmic());
  refresh();
}

void HistogramPanel::returnToAutomatic() {
  const Stage* stage = view_->adjustable();
  if (stage == nullptr) return;
  session_.document().edit(tr("Automatic Level"), [id = stage->id](Recipe& recipe) {
    Stage& edited = recipe.stage(id);
    for (std::size_t i = 0; i < edited.settings.size(); ++i) {
      if (edited.type->parameters[i].allowsAuto) edited.set(i, std::nullopt);
    }
  });
}

void HistogramPanel::adoptRegionsLevel() {
  const Stage* stage = view_->adjustable();
  const auto& inspection = session_.inspection();
  if (stage != nullptr && inspection)
    session_.document().set(std::string(stage->id), stage->parameterIndex("level"),
                            inspection->distribution.otsuLevel);
}

void HistogramPanel::refresh() {
  using Role = HistogramSubject::Role;
  const auto& inspection = session_.inspection();
  const Role role = inspection ? inspection->subject.role : Role::Plain;
  const bool partial = inspection && inspection->part;
  QString heading = role == Role::Edges ? tr("Ridge strengths") : tr("Pixel values");
  if (partial)
    heading =
        inspection->part == session_.marks().region ? tr("In the rectangle") : tr("This tile");
  heading_->setText(heading);
  logarithmic_->setChecked(view_->logarithmic());
  adopt_->setVisible(partial && role == Role::Threshold);

  const Stage* stage = view_->adjustable();
  bool typed = false;
  for (std::size_t i = 0; stage != nullptr && i < stage->settings.size(); ++i)
    typed = typed || (stage->type->parameters[i].allowsAuto && stage->settings[i]);
  automatic_->setVisible(typed);
}

}  // namespace limen::ui

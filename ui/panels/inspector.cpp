#include "ui/panels/inspector.hpp"

#include <QTabBar>

#include "ui/panels/explain_panel.hpp"
#include "ui/panels/plan_panel.hpp"

namespace limen::ui {

Inspector::Inspector(Session& session, StageForm& form, HistogramPanel& histogram,
                     WatchPanel& watch)
    : QSplitter(Qt::Vertical), session_(session), form_(form) {
  tabs_->setObjectName("tabs");
  tabs_->setUsesScrollButtons(false);
  tabs_->tabBar()->setFocusPolicy(Qt::TabFocus);
  tabs_->addTab(&histogram, tr("Histogram"));
  tabs_->addTab(new ExplainPanel(session), tr("Explain"));
  tabs_->addTab(&watch, tr("Watch"));
  tabs_->addTab(new PlanPanel(session), tr("GPU"));
  addWidget(&form);
  addWidget(tabs_);
  setMinimumWidth(fontMetrics().horizontalAdvance('0') * 34);
  connect(tabs_, &QTabWidget::currentChanged, this, &Inspector::followTab);
  connect(&session.comparison(), &Comparison::selectionChanged, this, [this] {
    const bool watching = session_.comparison().mode() == Mode::Watch;
    if (watching != (tab() == Tab::Watch)) showTab(watching ? Tab::Watch : Tab::Histogram);
  });
}

void Inspector::followTab() {
  Comparison& comparison = session_.comparison();
  // An explanation needs the whole height.
  form_.setHidden(tab() == Tab::Explain);
  session_.setExplaining(tab() == Tab::Explain);
  if (tab() != Tab::Watch && comparison.mode() == Mode::Watch) comparison.goBack();
  if (tab() == Tab::Watch && comparison.mode() != Mode::Watch) {
    const Stage* selected = comparison.selectedStage();
    const bool otsu = (selected != nullptr && selected->type->name == "threshold") ||
                      Film::subjectOf(session_.recipe(), {}, Act::Fates) == nullptr;
    comparison.watch(otsu ? Act::Otsu : Act::Fates);
  }
  Q_EMIT tabChanged();
}

}  // namespace limen::ui

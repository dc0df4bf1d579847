#include "ui/panels/pane_bar.hpp"

#include <QHBoxLayout>

#include "ui/panels/widgets.hpp"

namespace limen::ui {

PaneBar::PaneBar(Session& session)
    : session_(session),
      fewer_(iconButton("minus", tr("Fewer panes"))),
      more_(iconButton("plus", tr("More panes"))),
      hint_(plainLabel({}, "faint")) {
  Comparison& comparison = session.comparison();
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  for (int pane = 0; pane < Comparison::kMostPanes; ++pane) {
    QComboBox* box = panes_.at(pane) = narrowComboBox(tr("Pane %1").arg(pane + 1));
    box->setObjectName(QString("pane-%1").arg(pane + 1));
    box->setMinimumWidth(48);
    box->setMaximumWidth(170);
    connect(box, &QComboBox::activated, this, [this, box, pane] {
      session_.comparison().choose(pane, box->currentData().isNull()
                                             ? Comparison::Choice()
                                             : portIn(*box, session_.recipe()));
    });
    row->addWidget(box, 10);
  }
  hint_->setMinimumWidth(1);
  for (QWidget* widget : std::initializer_list<QWidget*>{fewer_, more_, hint_})
    row->addWidget(widget);
  row->addStretch(1);
  for (const auto& [button, change] : {std::pair(fewer_, -1), {more_, 1}}) {
    connect(button, &QToolButton::clicked, this, [&comparison, by = change] {
      comparison.setPaneCount(static_cast<int>(comparison.panes().size()) + by);
    });
  }
  connect(&comparison, &Comparison::selectionChanged, this, &PaneBar::refresh);
  refresh();
}

void PaneBar::refresh() {
  const Comparison& comparison = session_.comparison();
  const Mode mode = comparison.mode();
  const int count = mode >= Mode::Grid ? 0 : static_cast<int>(comparison.panes().size());
  const std::vector<Port> ports = session_.recipe().portsNamed({std::string(kSourceId), "all"});
  for (int pane = 0; pane < Comparison::kMostPanes; ++pane) {
    QComboBox& box = *panes_.at(pane);
    box.setVisible(pane < count);
    if (pane >= count) continue;
    const Comparison::Choice& choice = comparison.panes()[pane];
    showPorts(box, session_.recipe(), ports, choice.value_or(Port{}));
    if (const auto& pinned = comparison.pinned()) box.addItem(pinned->title);
    if (!choice) box.setCurrentIndex(box.count() - 1);
  }
  fewer_->setVisible(mode == Mode::SideBySide && count > 2);
  more_->setVisible(mode == Mode::SideBySide && count < Comparison::kMostPanes);
  hint_->setVisible(count == 0);
  hint_->setText(mode == Mode::Sweep   ? tr("Click a picture to adopt its setting, or press Esc.")
                 : mode == Mode::Watch ? tr("Press Esc to go back to the result.")
                                       : tr("Click a picture to select its stage."));
}

}  // namespace limen::ui

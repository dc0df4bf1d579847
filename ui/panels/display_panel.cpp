#include "ui/panels/display_panel.hpp"

#include <QHBoxLayout>

#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {

DisplayPanel::DisplayPanel(Session& session)
    : session_(session),
      map_(narrowComboBox(tr("Colour map"))),
      stretch_(iconButton("contrast", tr("Stretch the contrast, or put it back"))) {
  map_->setObjectName("colour-map");
  map_->setToolTip(tr("Colour map. It changes the display, never the data"));
  map_->addItems(
      {tr("Gray"), tr("Inverted"), tr("Viridis"), tr("Inferno"), tr("Diverging"), tr("Wheel")});
  map_->setPlaceholderText(tr("Own colours"));
  map_->setMinimumContentsLength(7);
  stretch_->setCheckable(true);
  QSizePolicy policy = sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  setSizePolicy(policy);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(4);
  row->addWidget(map_);
  for (const auto& [field, name, description] :
       {std::tuple(low_, "display-low", tr("The value at the bottom of the colour map")),
        {high_, "display-high", tr("The value at the top of the colour map")}}) {
    field->setObjectName(name);
    field->setAccessibleName(description);
    field->setToolTip(description);
    field->setAlignment(Qt::AlignRight);
    field->setFixedWidth(fontMetrics().horizontalAdvance('0') * 7);
    connect(field, &QLineEdit::editingFinished, this, &DisplayPanel::takeTyped);
    row->addWidget(field);
  }
  row->addWidget(stretch_);
  connect(map_, &QComboBox::activated, this, [this](int map) {
    change([map](Display& display) { display.map = static_cast<ColourMap>(map); });
  });
  connect(stretch_, &QToolButton::clicked, this, &DisplayPanel::toggleStretch);
  connect(&session, &Session::showingChanged, this, &DisplayPanel::refresh);
  connect(&session.comparison(), &Comparison::selectionChanged, this, &DisplayPanel::refresh);
  setEnabled(false);
}

void DisplayPanel::toggleStretch() {
  const Picture* shown = picture();
  if (shown == nullptr) return;
  change([&](Display& display) {
    if (std::exchange(display.contrast, std::nullopt)) return;
    session_.withResults(
        [&](Backend& backend) { display.contrast = shown->stretchedRange(backend); });
  });
}

const Picture* DisplayPanel::picture() const {
  for (const Showing::Item& item : session_.showing().items) {
    if (item.shot.port == session_.comparison().selected()) return item.picture.get();
  }
  return nullptr;
}

void DisplayPanel::refresh() {
  const Picture* shown = picture();
  setEnabled(shown != nullptr && shown->value().kind != Kind::Labels &&
             session_.showing().mode != Mode::Difference);
  setVisible(session_.showing().mode != Mode::Watch);
  if (shown == nullptr) return;
  const Display display = session_.comparison().displayOf(session_.comparison().selected());
  map_->setEnabled(shown->value().image.channels == 1);
  map_->setCurrentIndex(static_cast<int>(display.map.value_or(shown->usualMap())));
  stretch_->setChecked(display.contrast.has_value());
  const Range contrast = display.contrast.value_or(shown->range());
  if (!low_->isModified()) low_->setText(numberText(contrast.low, 3));
  if (!high_->isModified()) high_->setText(numberText(contrast.high, 3));
}

void DisplayPanel::takeTyped() {
  if (!low_->isModified() && !high_->isModified()) return;
  const auto take = [](QLineEdit& field) {
    field.setModified(false);
    bool isNumber = false;
    const double number = qText(typedNumber(field.text())).toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? number : kNaN;
  };
  const Range typed{take(*low_), take(*high_)};
  if (typed.low < typed.high) return change([&](Display& display) { display.contrast = typed; });
  Q_EMIT session_.failed(tr("The display range needs two numbers, the lower one first."));
  refresh();
}

void DisplayPanel::change(const std::function<void(Display&)>& edit) {
  Comparison& comparison = session_.comparison();
  Display display = comparison.displayOf(comparison.selected());
  edit(display);
  comparison.setDisplay(comparison.selected(), display);
  refresh();
}

}  // namespace limen::ui

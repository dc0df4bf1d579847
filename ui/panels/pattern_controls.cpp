#include "ui/panels/pattern_controls.hpp"

#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {

PatternControls::PatternControls(Album& album, QWidget& parent) : QWidget(&parent), album_(album) {
  form_->setContentsMargins(0, 0, 0, 0);
  connect(&album, &Album::loadedChanged, this, &PatternControls::refresh);
  refresh();
}

void PatternControls::refresh() {
  const std::optional<Pattern> pattern = album_.loaded().pattern;
  setHidden(!pattern);
  if (!pattern) return;
  const std::vector<Pattern::Knob> knobs = pattern->knobs();
  if (std::exchange(shape_, pattern->shape) != pattern->shape) {
    while (form_->rowCount() > 0) form_->removeRow(0);
    rows_.clear();
    for (const Pattern::Knob& knob : knobs) addRow(knob);
  }
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    const auto [label, slider] = rows_[i];
    const int value = (*pattern).*knobs[i].member;
    const QSignalBlocker quiet(slider);
    slider->setValue(value);
    label->setText(QString("%1 %2").arg(qText(knobs[i].parameter.label)).arg(value));
  }
}

void PatternControls::addRow(const Pattern::Knob& knob) {
  const auto [label, slider] = rows_.emplace_back(plainLabel(), new QSlider(Qt::Horizontal));
  label->setMinimumWidth(fontMetrics().horizontalAdvance(qText(knob.parameter.label) + " 000"));
  slider->setObjectName("pattern-" + qText(knob.parameter.key));
  slider->setAccessibleName(qText(knob.parameter.label));
  slider->setRange(static_cast<int>(knob.parameter.minimum),
                   static_cast<int>(knob.parameter.maximum));
  connect(slider, &QSlider::valueChanged, this, [this, member = knob.member](int value) {
    Pattern pattern = album_.loaded().pattern.value_or(Pattern());
    pattern.*member = value;
    album_.setPattern(pattern);
  });
  form_->addRow(label, slider);
}

}  // namespace limen::ui

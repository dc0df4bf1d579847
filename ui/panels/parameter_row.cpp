#include "ui/panels/parameter_row.hpp"

#include <QGridLayout>
#include <QWheelEvent>

#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {
namespace {

constexpr int kSliderSteps = 1000;

/// Jumps to a click and drags from there, and ignores the wheel while scrolling past.
class DirectSlider : public QSlider {
 public:
  DirectSlider() : QSlider(Qt::Horizontal) { setFocusPolicy(Qt::StrongFocus); }

 protected:
  void mousePressEvent(QMouseEvent* event) override {
    if (event->button() != Qt::LeftButton) return;
    setSliderDown(true);
    mouseMoveEvent(event);
  }

  void mouseMoveEvent(QMouseEvent* event) override {
    constexpr int kHandle = 14;
    if (isSliderDown())
      setSliderPosition(
          qRound((event->position().x() - kHandle / 2.0) / (width() - kHandle) * maximum()));
  }

  void mouseReleaseEvent(QMouseEvent* /*event*/) override { setSliderDown(false); }
  void wheelEvent(QWheelEvent* event) override {
    hasFocus() ? QSlider::wheelEvent(event) : event->ignore();
  }
};

}  // namespace

ParameterRow::ParameterRow(Session& session, std::string stageId, std::size_t index)
    : session_(session),
      stage_(std::move(stageId)),
      index_(index),
      parameter_(stage().type->parameters[index]),
      scale_(session, stage(), index),
      reset_(iconButton("reset",
                        tr("Reset to %1").arg(qText(parameter_.format(parameter_.initial))))) {
  const QString label = qText(parameter_.label);
  setObjectName(qText(parameter_.key));
  setToolTip(asToolTip(qText(parameter_.help)));
  setAccessibleDescription(qText(parameter_.help));
  QToolButton* sweepButton = iconButton("sweep", tr("Compare several values of %1").arg(label));
  connect(sweepButton, &QToolButton::clicked, this, &ParameterRow::sweep);
  connect(reset_, &QToolButton::clicked, this, [this] {
    // Switching auto off keeps the number that it chose.
    const bool keepsChosen = !stage().settings[index_] && !std::isnan(inEffect());
    set(keepsChosen ? inEffect() : parameter_.initial);
    refresh();
  });
  if (parameter_.allowsAuto) {
    reset_->setText(tr("Auto"));
    reset_->setToolButtonStyle(Qt::ToolButtonTextOnly);
    reset_->setProperty("role", "word");
    reset_->setCheckable(true);
  }

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(0, 0, 0, 0);
  grid->setSpacing(3);
  grid->addWidget(
      wrappedLabel(parameter_.unit.empty() ? label
                                           : tr("%1 (%2)").arg(label, qText(parameter_.unit))),
      0, 0);
  grid->addWidget(reset_, 0, parameter_.allowsAuto ? 1 : 3);
  grid->addWidget(sweepButton, 0, 4);
  grid->setColumnStretch(0, 1);
  grid->setColumnMinimumWidth(3, sweepButton->sizeHint().width());
  QWidget* editor = nullptr;
  if (parameter_.isChoice()) {
    editor = choices_ = narrowComboBox(label);
    for (const std::string_view choice : parameter_.choices) choices_->addItem(qText(choice));
    connect(choices_, &QComboBox::activated, this, [this](int choice) { set(choice); });
  } else {
    editor = makeNumberControls();
    grid->addWidget(slider_, 1, 0, 1, 5);
  }
  editor->setFixedWidth(fontMetrics().horizontalAdvance('0') * 11);
  grid->addWidget(editor, 0, 2);
  refresh();
}

QWidget* ParameterRow::makeNumberControls() {
  number_ = new QLineEdit;
  number_->setAlignment(Qt::AlignRight);
  number_->setAccessibleName(qText(parameter_.label));
  connect(number_, &QLineEdit::editingFinished, this, &ParameterRow::takeTyped);
  slider_ = new DirectSlider;
  slider_->setAccessibleName(qText(parameter_.label));
  slider_->setRange(0, kSliderSteps);
  slider_->setSingleStep(kSliderSteps / 100);
  slider_->setPageStep(kSliderSteps / 10);
  connect(slider_, &QSlider::sliderPressed, &session_.document(), &Document::beginDrag);
  connect(slider_, &QSlider::sliderReleased, &session_.document(), &Document::endDrag);
  connect(slider_, &QSlider::valueChanged, this,
          [this](int position) { set(scale_.valueAt(1.0 * position / kSliderSteps)); });
  return number_;
}

void ParameterRow::refresh() {
  const Setting setting = stage().settings[index_];
  reset_->setChecked(!setting);
  reset_->setVisible(parameter_.allowsAuto || setting != parameter_.initial);
  if (choices_ != nullptr) return choices_->setCurrentIndex(static_cast<int>(setting.value_or(0)));

  const double value = inEffect();
  if (!number_->isModified()) {
    number_->setText(setting ? qText(parameter_.format(setting)) : QString());
    number_->setCursorPosition(0);
  }
  number_->setPlaceholderText(std::isnan(value) ? QString() : numberText(value, 6));
  if (slider_->isSliderDown()) return;
  scale_ = ParameterScale(session_, stage(), index_);
  // A key press too small to change the value must still move the handle, or it would be stuck.
  if (scale_.valueAt(1.0 * slider_->value() / kSliderSteps) == value && slider_->hasFocus()) return;
  const QSignalBlocker quiet(slider_);
  slider_->setValue(std::isnan(value) ? 0 : qRound(scale_.shareOf(value) * kSliderSteps));
}

void ParameterRow::sweep() {
  const double current = inEffect();
  session_.comparison().sweep(
      stage_, index_, scale_.sweepAround(std::isnan(current) ? scale_.valueAt(0.5) : current));
}

double ParameterRow::inEffect() const {
  return stage().settings[index_].value_or(figureIn(session_.figuresOf(stage_), parameter_.key));
}

void ParameterRow::takeTyped() {
  if (!number_->isModified() || session_.recipe().find(stage_) == nullptr) return;
  number_->setModified(false);
  const std::string typed =
      number_->text().isEmpty() && parameter_.allowsAuto ? "auto" : typedNumber(number_->text());
  session_.document().edit(tr("Change %1").arg(qText(parameter_.label)), [&](Recipe& recipe) {
    recipe.stage(stage_).set(index_, parameter_.parse(typed, stage_));
  });
  refresh();
}

}  // namespace limen::ui

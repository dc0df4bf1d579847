#include "ui/panels/stage_form.hpp"

#include <QLineEdit>
#include <QPushButton>
#include <algorithm>

#include "core/errors.hpp"
#include "core/recipe/editing.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/pattern_controls.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {

StageForm::StageForm(Session& session) : session_(session) {
  setObjectName("form");
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  connect(&session.comparison(), &Comparison::selectionChanged, this, &StageForm::refresh);
  connect(&session, &Session::showingChanged, this, &StageForm::refresh);
  connect(&session, &Session::surveyChanged, this, &StageForm::refresh);
  refresh();
}

void StageForm::sweep() {
  const auto focused = std::ranges::find_if(
      rows_, [this](const ParameterRow* row) { return row->isAncestorOf(focusWidget()); });
  if (!rows_.empty()) (focused == rows_.end() ? rows_.front() : *focused)->sweep();
}

void StageForm::refresh() {
  const Recipe& recipe = session_.recipe();
  const Port selected = session_.comparison().selected();
  const Stage* stage = recipe.find(selected.stage);
  if (built_ != std::pair(selected.stage, stage != nullptr ? stage->type : nullptr)) rebuild(stage);

  title_->setText(titleOf(recipe, {selected.stage}));
  help_->setText(stage != nullptr ? qText(stage->type->help) : describeSource());
  QStringList warnings;
  if (const std::string problem = problemAt(recipe, selected); !problem.empty())
    warnings << sentence(problem);
  for (const Notice& notice : session_.noticesOf(selected.stage)) warnings << qText(notice.text);
  warning_->setText(warnings.join('\n'));
  warning_->setVisible(!warnings.isEmpty());
  figures_->setText(stage != nullptr ? describeFigures(*stage) : QString());
  figures_->setVisible(!figures_->text().isEmpty());
  if (stage == nullptr) return;

  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    std::vector<Port> ports = possibleInputs(recipe, stage->id, i);
    if (!std::ranges::contains(ports, stage->inputs[i])) ports.push_back(stage->inputs[i]);
    showPorts(*inputs_[i], recipe, ports, stage->inputs[i]);
  }
  if (output_ != nullptr) output_->setCurrentIndex(selected.output);
  for (ParameterRow* row : rows_) row->refresh();
}

void StageForm::rebuild(const Stage* stage) {
  // Later, since one of its controls may have led here. A drag on one of them is over.
  if (QWidget* old = takeWidget()) old->deleteLater();
  session_.document().endDrag();
  built_ = {session_.comparison().selected().stage, stage != nullptr ? stage->type : nullptr};
  inputs_.clear();
  rows_.clear();
  output_ = nullptr;

  auto* page = new QWidget;
  // A form layout would cut wrapped text off.
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(12, 10, 12, 6);
  column->setSpacing(6);
  column->addWidget(title_ = wrappedLabel({}, "title"));
  column->addWidget(help_ = wrappedLabel({}, "faint"));
  column->addWidget(warning_ = wrappedLabel({}, "warning"));
  column->addWidget(figures_ = wrappedLabel());
  auto* form = new QFormLayout;
  column->addLayout(form);
  column->addStretch();
  figures_->setObjectName("figures");
  if (stage == nullptr) form->addRow(new PatternControls(session_.album(), *page));
  stage != nullptr ? addControls(*stage, *form) : addPixelSize(*form);
  setWidget(page);
}

void StageForm::addControls(const Stage& stage, QFormLayout& form) {
  for (std::size_t i = 0; i < stage.settings.size(); ++i)
    form.addRow(rows_.emplace_back(new ParameterRow(session_, stage.id, i)));
  if (stage.type->name == "threshold") {
    auto* all = new QPushButton(tr("Try All Methods"));
    connect(all, &QPushButton::clicked, &session_.comparison(), &Comparison::tryAllMethods);
    form.insertRow(form.rowCount() - static_cast<int>(rows_.size()) + 1, all);
  }
  for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
    QComboBox* box = inputs_.emplace_back(narrowComboBox(tr("Input")));
    box->setObjectName("input");
    connect(box, &QComboBox::activated, this, [this, box, i, id = stage.id] {
      session_.document().edit(
          tr("Rewire"), [&](Recipe& recipe) { rewire(recipe, id, i, portIn(*box, recipe)); });
    });
    form.addRow(stage.inputs.size() == 1 ? tr("Input")
                                         : tr("Input: %1").arg(qText(stage.type->inputs[i].key)),
                box);
  }
  if (stage.type->outputs.size() == 1) return;
  output_ = narrowComboBox(tr("Output to show"));
  output_->setObjectName("output");
  for (const OutputPort& output : stage.type->outputs) {
    output_->addItem(qText(output.key));
    output_->setItemData(output_->count() - 1, sentence(output.help), Qt::ToolTipRole);
  }
  connect(output_, &QComboBox::activated, this,
          [this, id = stage.id](int output) { session_.comparison().select({id, output}); });
  form.addRow(tr("Show"), output_);
}

void StageForm::addPixelSize(QFormLayout& form) {
  const std::optional<PixelSize>& typed = session_.album().typedPixelSize();
  auto* field = new QLineEdit(typed ? QString("%1x%2um").arg(typed->x).arg(typed->y) : QString());
  field->setObjectName("pixel-size");
  field->setPlaceholderText(tr("0.325um or 300dpi"));
  field->setToolTip(
      tr("For every open image, in place of its own. Leave it empty to use the files' sizes."));
  connect(field, &QLineEdit::editingFinished, this, [this, field] {
    if (!field->isModified()) return;
    field->setModified(false);
    try {
      const std::string text = typedNumber(field->text());
      session_.album().setPixelSize(text.empty() ? std::nullopt
                                                 : std::optional(parsePixelSize(text)));
    } catch (const UsageError& error) {
      Q_EMIT session_.failed(sentence(error.what()));
    }
  });
  form.addRow(tr("Pixel size"), field);
}

QString StageForm::describeFigures(const Stage& stage) const {
  QStringList lines;
  for (const Figure& figure : session_.figuresOf(stage.id)) {
    // A number shows in its parameter's own field.
    if (figure.word.empty() &&
        std::ranges::count(stage.type->parameters, figure.key, &Parameter::key) > 0)
      continue;
    lines << qText(figure.key).replace('_', ' ') + ": " + figureText(figure);
  }
  return lines.join('\n');
}

QString StageForm::describeSource() const {
  const Loaded& loaded = session_.album().loaded();
  if (!loaded.source.image()) return tr("The image that every stage starts from.");
  if (loaded.pattern) return QStringList{loaded.name, summaryOf(loaded.source.image())}.join(", ");
  const std::optional<PixelSize>& size = loaded.info.pixelSize;
  const QString scale = size
                            ? tr("Pixels of %1 × %2 %3, %4")
                                  .arg(numberText(size->x), numberText(size->y),
                                       size->unit == "um" ? "µm" : qText(size->unit),
                                       size->origin == "typed"
                                           ? tr("as typed")
                                           : tr("from the file's %1 tags").arg(qText(size->origin)))
                            : tr("The file gives no pixel size");
  return QStringList{loaded.name, summaryOf(loaded.source.image()), scale}.join('\n');
}

}  // namespace limen::ui

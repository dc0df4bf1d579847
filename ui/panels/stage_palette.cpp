#include "ui/panels/stage_palette.hpp"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QVBoxLayout>

#include "core/recipe/editing.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/widgets.hpp"

namespace limen::ui {

StagePalette::StagePalette(Session& session) : session_(session), help_(plainLabel({}, "faint")) {
  setObjectName("palette");
  search_->setAccessibleName(tr("Search stages"));
  search_->installEventFilter(this);
  found_->setAccessibleName(tr("Stages to add"));
  found_->setFocusPolicy(Qt::NoFocus);
  found_->setMouseTracking(true);
  found_->setFixedHeight(6 * (fontMetrics().height() + 6) + 4);
  help_->setWordWrap(true);
  help_->setAlignment(Qt::AlignTop);
  help_->setFixedHeight(4 * fontMetrics().lineSpacing());
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 8, 8, 8);
  column->addWidget(search_);
  column->addWidget(found_);
  column->addWidget(help_);
  connect(search_, &QLineEdit::textChanged, this, &StagePalette::fill);
  connect(search_, &QLineEdit::returnPressed, this, [this] { add(found_->currentItem()); });
  connect(found_, &QListWidget::itemClicked, this, &StagePalette::add);
  connect(found_, &QListWidget::itemEntered, found_,
          qOverload<QListWidgetItem*>(&QListWidget::setCurrentItem));
  connect(found_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    help_->setText(item != nullptr ? item->whatsThis() : tr("No stage matches."));
  });
  connect(&session.comparison(), &Comparison::selectionChanged, this, [this] {
    if (isVisible()) fill();
  });
  hide();
}

void StagePalette::open() {
  search_->clear();
  fill();
  show();
  search_->setFocus();
}

bool StagePalette::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  if (key == Qt::Key_Escape) hide();
  return (key == Qt::Key_Up || key == Qt::Key_Down) && QCoreApplication::sendEvent(found_, event);
}

std::optional<Port> StagePalette::inputFor(const StageType& type) const {
  const Recipe& recipe = session_.recipe();
  Port port = session_.comparison().selected();
  while (!type.inputs.front().accepts(recipe.kindOf(port))) {
    if (port.isSource()) return std::nullopt;
    port = recipe.stage(port.stage).inputs.front();
  }
  return port;
}

void StagePalette::fill() {
  const Port& selected = session_.comparison().selected();
  const QString words = search_->text().trimmed();
  search_->setPlaceholderText(tr("Add after %1…").arg(titleOf(session_.recipe(), selected)));
  std::multimap<int, QListWidgetItem*> ranked;
  for (const StageType* type : stageTypes()) {
    const std::optional<Port> input = inputFor(*type);
    const bool named =
        (qText(type->title) + ' ' + qText(type->name)).contains(words, Qt::CaseInsensitive);
    QString about = qText(type->help);
    for (const Parameter& parameter : type->parameters) about += ' ' + qText(parameter.accepted());
    if (words.isEmpty() ? input != selected : !named && !about.contains(words, Qt::CaseInsensitive))
      continue;

    auto* item = new QListWidgetItem(qText(type->title));
    if (input && input != selected)
      item->setText(tr("%1, after %2").arg(item->text(), titleOf(session_.recipe(), *input)));
    if (!input)
      item->setText(tr("%1: needs a %2")
                        .arg(item->text(), qText(nameOf(type->inputs.front().kinds.front()))));
    item->setFlags(input ? item->flags() : Qt::NoItemFlags);
    item->setData(Qt::UserRole, qText(type->name));
    item->setWhatsThis(qText(type->help));
    ranked.emplace((input ? 0 : 4) + (named ? 0 : 2) + (input == selected ? 0 : 1), item);
  }
  found_->clear();
  for (const auto& [rank, item] : ranked) found_->addItem(item);
  found_->setCurrentRow(0);
}

void StagePalette::add(const QListWidgetItem* item) {
  if (item == nullptr) return;
  const StageType& type = stageTypeNamed(item->data(Qt::UserRole).toString().toStdString());
  const std::optional<Port> input = inputFor(type);
  if (!input) return;
  hide();
  std::string added;
  session_.document().edit(tr("Add %1").arg(qText(type.title)),
                           [&](Recipe& recipe) { added = addStage(recipe, type, *input); });
  if (!added.empty()) session_.comparison().select({added});
}

}  // namespace limen::ui

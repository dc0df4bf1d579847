#include "ui/panels/widgets.hpp"

#include <QWheelEvent>

#include "ui/model/text.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

class SteadyComboBox : public QComboBox {
 protected:
  void wheelEvent(QWheelEvent* event) override {
    hasFocus() ? QComboBox::wheelEvent(event) : event->ignore();
  }
};

}  // namespace

QLabel* plainLabel(const QString& text, const char* role) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QLabel* wrappedLabel(const QString& text, const char* role) {
  QLabel* label = plainLabel(text, role);
  label->setWordWrap(true);
  label->setMinimumWidth(1);
  return label;
}

QToolButton* wordButton(const char* name, const QString& word, const QString& description) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(word);
  button->setProperty("role", "word");
  button->setToolTip(description);
  return button;
}

QToolButton* iconButton(const QString& iconName, const QString& description) {
  auto* button = new QToolButton;
  button->setIcon(icon(iconName));
  button->setObjectName(iconName);
  button->setToolTip(description);
  button->setAccessibleName(description);
  return button;
}

QComboBox* narrowComboBox(const QString& description) {
  auto* box = new SteadyComboBox;
  box->setAccessibleName(description);
  box->setFocusPolicy(Qt::StrongFocus);
  box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  box->setMinimumContentsLength(6);
  return box;
}

void showPorts(QComboBox& box, const Recipe& recipe, const std::vector<Port>& ports,
               const Port& current) {
  int row = 0;
  for (const Port& port : ports) {
    if (row == box.count()) box.addItem({});
    box.setItemText(row, titleOf(recipe, port));
    box.setItemData(row++, qText(recipe.nameOf(port)));
  }
  while (box.count() > row) box.removeItem(row);
  box.setCurrentIndex(box.findData(qText(recipe.nameOf(current))));
}

Port portIn(const QComboBox& box, const Recipe& recipe) {
  return recipe.portNamed(box.currentData().toString().toStdString());
}

std::string typedNumber(const QString& text) {
  return text.trimmed().toLower().replace(QLocale().decimalPoint(), ".").toStdString();
}

}  // namespace limen::ui

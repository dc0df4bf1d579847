#include "ui/panels/welcome.hpp"

#include <QBoxLayout>
#include <QDir>
#include <QPushButton>
#include <QStyle>

#include "ui/panels/widgets.hpp"

namespace limen::ui {

Welcome::Welcome() {
  setObjectName("welcome");
  setAttribute(Qt::WA_StyledBackground);
  auto* open = new QPushButton(tr("Open Images…"));
  connect(open, &QPushButton::clicked, this, &Welcome::browse);
  auto* samples = new QHBoxLayout;
  samples->addStretch();
  for (const QString& resource : sampleResources()) {
    auto* button = new QToolButton;
    const QString name = QFileInfo(resource).baseName();
    button->setObjectName("sample-" + name);
    button->setText(name);
    constexpr QSize kSize(96, 72);
    const QPixmap filling = QPixmap(resource).scaled(2 * kSize, Qt::KeepAspectRatioByExpanding,
                                                     Qt::SmoothTransformation);
    button->setIcon(filling.copy(
        QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, 2 * kSize, filling.rect())));
    button->setIconSize(kSize);
    button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
    connect(button, &QToolButton::clicked, this,
            [this, resource] { Q_EMIT sampleChosen(resource); });
    samples->addWidget(button);
  }
  samples->addStretch();

  auto* column = new QVBoxLayout(this);
  column->setSpacing(12);
  column->addStretch(3);
  column->addWidget(plainLabel(tr("Drop an image here"), "invitation"), 0, Qt::AlignHCenter);
  column->addWidget(
      plainLabel(tr("Files, folders, stacks and videos all work, and so does pasting."), "faint"),
      0, Qt::AlignHCenter);
  column->addWidget(open, 0, Qt::AlignHCenter);
  column->addSpacing(36);
  column->addWidget(plainLabel(tr("Or try a sample"), "faint"), 0, Qt::AlignHCenter);
  column->addLayout(samples);
  auto* lesson = new QPushButton(tr("Start the First Lesson"));
  connect(lesson, &QPushButton::clicked, this, &Welcome::lessonWanted);
  column->addSpacing(12);
  column->addWidget(lesson, 0, Qt::AlignHCenter);
  column->addStretch(4);
}

QStringList sampleResources() {
  QStringList paths;
  for (const QFileInfo& file : QDir(":/samples").entryInfoList(QDir::Files, QDir::Name))
    paths << file.filePath();
  return paths;
}

}  // namespace limen::ui

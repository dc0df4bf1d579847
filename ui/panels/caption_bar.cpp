#include "ui/panels/caption_bar.hpp"

#include <QBoxLayout>

#include "ui/panels/widgets.hpp"

namespace limen::ui {

CaptionBar::CaptionBar()
    : title_(wrappedLabel({}, "heading")),
      text_(wrappedLabel()),
      invitation_(wrappedLabel({}, "experiment")) {
  setObjectName("caption");
  text_->setObjectName("caption-text");
  QToolButton* end = iconButton("close", tr("End"));
  auto* header = new QHBoxLayout;
  header->addWidget(title_, 1);
  for (QAbstractButton* button : std::initializer_list<QAbstractButton*>{back_, next_, end}) {
    button->setFocusPolicy(Qt::TabFocus);
    header->addWidget(button);
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 6, 8, 10);
  column->setSpacing(4);
  column->addLayout(header);
  column->addWidget(text_);
  column->addWidget(invitation_);
  connect(back_, &QPushButton::clicked, this, [this] { Q_EMIT stepAsked(-1); });
  connect(next_, &QPushButton::clicked, this, [this] { Q_EMIT stepAsked(1); });
  connect(end, &QToolButton::clicked, this, &CaptionBar::endAsked);
  hide();
}

void CaptionBar::say(const QString& title, const QString& text, const QString& invitation, int step,
                     int steps) {
  title_->setText(
      tr("%1 · %2 of %3").arg(title, QString::number(step + 1), QString::number(steps)));
  text_->setText(text);
  invitation_->setText(tr("Try it: %1").arg(invitation));
  invitation_->setVisible(!invitation.isEmpty());
  back_->setEnabled(step > 0);
  next_->setEnabled(step + 1 < steps);
  show();
}

void CaptionBar::setLarge(bool large) {
  setStyleSheet(large ? QString("QLabel { font-size: %1px; }").arg(2 * fontInfo().pixelSize())
                      : "");
}

}  // namespace limen::ui

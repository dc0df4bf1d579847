#include "ui/panels/banner.hpp"

#include <QPushButton>

#include "ui/panels/widgets.hpp"

namespace limen::ui {

Banner::Banner(const char* role) : message_(plainLabel()) {
  setObjectName(role);
  message_->setWordWrap(true);
  message_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long path must not widen the window.
  message_->setMinimumWidth(1);
  QToolButton* close = iconButton("close", tr("Close this message"));
  connect(close, &QToolButton::clicked, this, &QWidget::hide);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 6, 6, 6);
  body_->addWidget(message_, 1);
  body_->addLayout(offers_);
  body_->setAlignment(offers_, Qt::AlignLeft);
  row->addLayout(body_, 1);
  row->addWidget(close);
  hide();
}

void Banner::say(const QString& message, const std::vector<Offer>& offers) {
  for (QPushButton* old : findChildren<QPushButton*>()) {
    old->setParent(nullptr);
    old->deleteLater();
  }
  message_->setText(message);
  for (const Offer& offer : offers) {
    auto* button = new QPushButton(offer.label);
    connect(button, &QPushButton::clicked, this, [this, accept = offer.accept] {
      hide();
      accept();
    });
    offers_->addWidget(button);
    // It has no size until it is shown.
    button->show();
  }
  show();
  arrange();
}

void Banner::resizeEvent(QResizeEvent* event) {
  QFrame::resizeEvent(event);
  arrange();
}

void Banner::arrange() {
  const bool squeezes = 5 * offers_->sizeHint().width() > 2 * width();
  body_->setDirection(squeezes ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

}  // namespace limen::ui

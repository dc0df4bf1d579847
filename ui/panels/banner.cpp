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
  row->addWidget(message_, 1);
  row->addLayout(offers_);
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
  }
  show();
}

}  // namespace limen::ui

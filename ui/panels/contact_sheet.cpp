#include "ui/panels/contact_sheet.hpp"

#include <QBoxLayout>
#include <QListView>
#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/model/text.hpp"
#include "ui/panels/file_dialogs.hpp"
#include "ui/panels/widgets.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

constexpr int kProgressSteps = 1000;

class ResultCard : public QStyledItemDelegate {
 public:
  ResultCard(BatchModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {206, 146 + 3 * option.fontMetrics.height()};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    model_.needThumbnail(index.row());
    const Theme& theme = Theme::current();
    const bool needsLook = index.data(BatchModel::kNeedsLook).toBool();
    const QColor border = option.state.testFlag(QStyle::State_HasFocus) ? theme.accent : theme.line;
    const QRectF card = QRectF(option.rect).adjusted(4.5, 4.5, -4.5, -4.5);
    const QRectF slot(card.left() + 8, card.top() + 8, card.width() - 16, 120);
    painter->save();
    painter->setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter->setPen(QPen(needsLook ? theme.warm : border, 1));
    painter->setBrush(theme.base);
    painter->drawRoundedRect(card, 6, 6);
    const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
    QRectF place({}, QSizeF(thumbnail.size()).scaled(slot.size(), Qt::KeepAspectRatio));
    place.moveCenter(slot.center());
    thumbnail.isNull() ? painter->fillRect(slot, theme.canvas)
                       : painter->drawImage(place, thumbnail);

    const QRectF text(QPointF(slot.left(), slot.bottom() + 4),
                      QPointF(slot.right(), card.bottom()));
    const auto width = static_cast<int>(text.width());
    painter->setPen(theme.text);
    painter->drawText(
        text, option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, width));
    painter->setFont(resized(option.font, 0.88));
    painter->setPen(needsLook ? theme.warm : theme.faint);
    painter->drawText(text.adjusted(0, option.fontMetrics.height(), 0, 0), Qt::TextWordWrap,
                      painter->fontMetrics().elidedText(index.data(BatchModel::kSummary).toString(),
                                                        Qt::ElideRight, width * 8 / 5));
    painter->restore();
  }

 private:
  BatchModel& model_;
};

}  // namespace

ContactSheet::ContactSheet(Session& session, Banner& offers)
    : session_(session), offers_(offers), status_(plainLabel()) {
  auto* list = new QListView;
  list->setObjectName("results");
  list->setAccessibleName(tr("Results"));
  list->setModel(model_);
  list->setItemDelegate(new ResultCard(*model_, list));
  list->setFlow(QListView::LeftToRight);
  list->setWrapping(true);
  list->setResizeMode(QListView::Adjust);
  list->setUniformItemSizes(true);
  list->setFrameShape(QFrame::NoFrame);
  list->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
  setFocusProxy(list);
  status_->setObjectName("batch-status");
  status_->setMinimumWidth(1);
  status_->setWordWrap(true);
  bar_->setRange(0, kProgressSteps);
  bar_->setTextVisible(false);
  auto* back = new QPushButton(tr("Back to Tuning"));

  auto* header = new QHBoxLayout;
  header->setContentsMargins(4, 0, 4, 0);
  header->addWidget(status_, 1);
  header->addWidget(bar_, 2);
  header->addWidget(cancel_);
  header->addWidget(back);
  auto* column = new QVBoxLayout(this);
  column->addLayout(header);
  column->addWidget(list, 1);

  const auto open = [this](const QModelIndex& index) {
    const PageOutcome& page = model_->pageAt(index.row());
    session_.album().show(qPath(page.input), page.page - 1);
    setWanted(false);
  };
  connect(list, &QListView::clicked, this, open);
  connect(list, &QListView::activated, this, open);
  connect(back, &QPushButton::clicked, this, [this] { setWanted(false); });
  connect(cancel_, &QPushButton::clicked, model_, &BatchModel::cancel);
  connect(model_, &BatchModel::wouldReplace, this, &ContactSheet::offerToOverwrite);
  connect(model_, &BatchModel::progressed, this, [this](Progress progress) {
    bar_->setValue(qRound(progress.share * kProgressSteps));
    status_->setText(tr("%1 done   %2").arg(model_->rowCount()).arg(qText(progress.timeLeft())));
  });
  connect(model_, &BatchModel::ended, this, [this](const QString& message) {
    status_->setText(message);
    bar_->hide();
    cancel_->hide();
    Q_EMIT changed();
  });
}

void ContactSheet::runOnAll() {
  BatchJob job{.recipe = session_.recipe(),
               .inputs = {},
               .folder = {},
               .referenceOf = session_.album().references(),
               .pixelSize = session_.album().typedPixelSize(),
               .resume = true,
               .backend = session_.usesGpu() ? BackendChoice::Auto : BackendChoice::Cpu};
  for (const QString& path : session_.album().paths()) job.inputs.push_back(pathOf(path));
  if (job.inputs.empty()) {
    Q_EMIT session_.failed(
        tr("Run on All works on files, and only samples or pasted images are open. Open a folder "
           "first."));
    return;
  }
  job.folder = pathOf(askForFolder(window(), tr("Folder for the Results")));
  if (!job.folder.empty()) start(job);
}

void ContactSheet::setWanted(bool wanted) {
  wanted_ = wanted;
  Q_EMIT changed();
}

void ContactSheet::start(const BatchJob& job) {
  if (running()) return;
  model_->start(job);
  status_->setText(tr("Starting…"));
  bar_->setValue(0);
  bar_->show();
  cancel_->show();
  setWanted(true);
}

void ContactSheet::offerToOverwrite() {
  setWanted(false);
  BatchJob job = model_->job();
  job.overwrite = true;
  offers_.say(tr("%1 holds results of a different recipe.").arg(qPath(job.folder)),
              {{tr("Overwrite Them"), [this, job] { start(job); }},
               {tr("Choose Another Folder"), [this] { runOnAll(); }}});
}

}  // namespace limen::ui

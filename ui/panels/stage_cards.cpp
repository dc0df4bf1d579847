#include "ui/panels/stage_cards.hpp"

#include <QPainter>
#include <algorithm>

#include "ui/model/text.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

constexpr QSize kCardThumbnail(56, 44);
constexpr int kCardPadding = 6;

}  // namespace

StageModel::StageModel(Session& session, const Probe& probe, QObject* parent)
    : QAbstractListModel(parent), session_(session), probe_(probe) {
  connect(&session.document(), &Document::changed, this, &StageModel::refresh);
  connect(&session, &Session::showingChanged, this, &StageModel::refresh);
  connect(&session, &Session::surveyChanged, this, &StageModel::refresh);
  connect(&probe, &Probe::changed, this, &StageModel::readProbe);
  refresh();
}

int StageModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(cards_.size());
}

QVariant StageModel::data(const QModelIndex& index, int role) const {
  const Card& card = cards_.at(index.row());
  switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole: return card.title;
    case Qt::DecorationRole: return card.thumbnail;
    case Qt::AccessibleDescriptionRole: return card.warning.isEmpty() ? card.summary : card.warning;
    case Qt::ToolTipRole:
      return asToolTip((card.title + '\n' + card.summary + '\n' + card.warning).trimmed());
    case kSummary: return card.summary;
    case kTime: return card.time;
    case kProbe: return card.probe;
    case kWarning: return card.warning;
    case kBypassed: return card.bypassed;
    default: return {};
  }
}

Qt::ItemFlags StageModel::flags(const QModelIndex& index) const {
  return QAbstractListModel::flags(index) |
         (index.row() > 0 ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool StageModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::EditRole || index.row() < 1 || value == data(index, role)) return false;
  session_.document().edit(tr("Rename"), [&](Recipe& recipe) {
    recipe.stage(cards_[index.row()].id).label = value.toString().simplified().toStdString();
  });
  return true;
}

void StageModel::refresh() {
  const Recipe& recipe = session_.recipe();
  const std::vector<std::string> problems = recipe.problems();
  std::vector<Card> cards{cardOf(std::string(kSourceId), {})};
  for (std::size_t i = 0; i < problems.size(); ++i)
    cards.push_back(cardOf(recipe.stages[i].id, problems[i]));
  if (std::ranges::equal(cards, cards_,
                         [](const Card& a, const Card& b) { return a.id == b.id; })) {
    for (int row = 0; row < rowCount(); ++row) show(row, cards[row]);
    return;
  }
  beginResetModel();
  cards_ = std::move(cards);
  endResetModel();
}

void StageModel::readProbe() {
  for (int row = 0; row < rowCount(); ++row) {
    Card card = cards_[row];
    card.probe = probe_.valueIn(card.id);
    show(row, std::move(card));
  }
}

void StageModel::show(int row, Card card) {
  if (card == cards_[row]) return;
  // A warning makes a card taller.
  const bool resized = card.warning.isEmpty() != cards_[row].warning.isEmpty();
  cards_[row] = std::move(card);
  Q_EMIT dataChanged(index(row), index(row));
  if (resized) Q_EMIT heightChanged();
}

StageModel::Card StageModel::cardOf(const std::string& id, const std::string& problem) const {
  Card card{id, titleOf(session_.recipe(), {id}), {}, {}, probe_.valueIn(id), sentence(problem),
            {}};
  if (const Stage* stage = session_.recipe().find(id)) {
    card.bypassed = stage->bypassed;
    card.summary = stage->bypassed ? tr("bypassed") : summaryOf(*stage, session_.figuresOf(id));
  } else {
    const Image& image = session_.album().loaded().source.image();
    card.summary = image ? summaryOf(image) : tr("no image yet");
  }
  if (const Survey::Entry* entry = session_.survey().find(id)) {
    card.thumbnail = entry->thumbnail;
    if (entry->result) card.time = entry->result->milliseconds.transform(durationText).value_or("");
  }
  const std::vector<Notice> notices = session_.noticesOf(id);
  if (problem.empty() && !notices.empty()) card.warning = qText(notices.front().text);
  return card;
}

QRect StageCard::textIn(const QRect& row) const {
  return cardIn(row).adjusted(kCardThumbnail.width() + 2 * kCardPadding + 2, kCardPadding + 2,
                              -kCardPadding - 2, -kCardPadding - 2);
}

QSize StageCard::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const int lines = index.data(StageModel::kWarning).toString().isEmpty() ? 2 : 4;
  return {0, std::max(kCardThumbnail.height(), lines * option.fontMetrics.height() + 4) +
                 2 * kCardPadding + 6};
}

void StageCard::paint(QPainter* painter, const QStyleOptionViewItem& option,
                      const QModelIndex& index) const {
  const Theme& theme = Theme::current();
  const bool selected = option.state.testFlag(QStyle::State_Selected);
  const QRect card = cardIn(option.rect);
  painter->save();
  painter->setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  painter->setPen(QPen(selected ? theme.accent : theme.line, selected ? 1.5 : 1));
  painter->setBrush(selected ? withAlpha(theme.accent, 28) : theme.base);
  painter->drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
  if (index.data(StageModel::kBypassed).toBool()) painter->setOpacity(0.5);

  const QRectF slot(QPointF(card.left() + kCardPadding,
                            card.top() + (card.height() - kCardThumbnail.height()) / 2.0),
                    kCardThumbnail);
  const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
  QRectF place({}, QSizeF(thumbnail.size()).scaled(slot.size(), Qt::KeepAspectRatio));
  place.moveCenter(slot.center());
  // Without a rim, a white mask would vanish into its card.
  painter->fillRect(thumbnail.isNull() ? slot : place.adjusted(-1, -1, 1, 1), theme.canvas);
  painter->drawImage(place, thumbnail);

  const QRect text = textIn(option.rect);
  const auto write = [&](const QString& words, int width, Qt::Alignment alignment,
                         const QColor& colour) {
    painter->setPen(colour);
    painter->drawText(text, static_cast<int>(alignment),
                      painter->fontMetrics().elidedText(words, Qt::ElideRight, width));
  };
  // Under the cursor, the pixel's value takes the place of the time.
  const QString probe = index.data(StageModel::kProbe).toString();
  const QString aside = probe.isEmpty() ? index.data(StageModel::kTime).toString() : probe;
  const QString warning = index.data(StageModel::kWarning).toString();
  painter->setFont(resized(option.font, 0.9));
  const int asideWidth = painter->fontMetrics().horizontalAdvance(aside) + 6;
  const QString title = index.data().toString();
  const QFont titleFont = resized(option.font, 1, true);
  const bool makesWay = warning.isEmpty() && QFontMetrics(titleFont).horizontalAdvance(title) >
                                                 text.width() - asideWidth;
  write(aside, text.width(), Qt::AlignRight | (makesWay ? Qt::AlignBottom : Qt::AlignTop),
        probe.isEmpty() ? theme.faint : theme.accent);
  if (warning.isEmpty()) {
    write(index.data(StageModel::kSummary).toString(), text.width() - (makesWay ? asideWidth : 0),
          Qt::AlignLeft | Qt::AlignBottom, theme.faint);
  } else {
    // Cut to what three lines can hold; the form has all of it.
    painter->setPen(theme.warm);
    painter->drawText(
        text.adjusted(0, option.fontMetrics.height() + 2, 0, 4), Qt::TextWordWrap,
        painter->fontMetrics().elidedText(warning, Qt::ElideRight, text.width() * 5 / 2));
  }
  painter->setFont(titleFont);
  write(title, text.width() - (makesWay ? 0 : asideWidth), Qt::AlignLeft | Qt::AlignTop,
        theme.text);
  painter->restore();
}

void StageCard::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                     const QModelIndex& /*index*/) const {
  const QRect text = textIn(option.rect).adjusted(-3, -3, 3, 0);
  editor->setGeometry({text.topLeft(), QSize(text.width(), editor->sizeHint().height())});
}

}  // namespace limen::ui

#include "ui/panels/filmstrip.hpp"

#include <QPainter>
#include <QStyledItemDelegate>

#include "ui/theme.hpp"

namespace limen::ui {
namespace {

class FilmFrame : public QStyledItemDelegate {
 public:
  FilmFrame(Album& album, QObject* parent) : QStyledItemDelegate(parent), album_(album) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {108, 66 + option.fontMetrics.height()};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    album_.needThumbnail(index.row());
    const Theme& theme = Theme::current();
    const bool current = index.row() == album_.current();
    const QRectF slot(option.rect.left() + 6, option.rect.top() + 7, option.rect.width() - 12, 54);
    const auto thumbnail = index.data(Qt::DecorationRole).value<QImage>();
    QRectF place({}, thumbnail.isNull()
                         ? slot.size()
                         : QSizeF(thumbnail.size()).scaled(slot.size(), Qt::KeepAspectRatio));
    place.moveCenter(slot.center());
    painter->save();
    painter->setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    thumbnail.isNull() ? painter->fillRect(place, theme.canvas)
                       : painter->drawImage(place, thumbnail);
    painter->setPen(QPen(current ? theme.accent : theme.faint, 2));
    if (current) painter->drawRoundedRect(place.adjusted(-2, -2, 2, 2), 3, 3);
    painter->setFont(resized(option.font, 0.88));
    painter->drawText(option.rect, Qt::AlignHCenter | Qt::AlignBottom,
                      painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle,
                                                        option.rect.width() - 6));
    painter->restore();
  }

 private:
  Album& album_;
};

}  // namespace

Filmstrip::Filmstrip(Album& album) {
  setObjectName("filmstrip");
  setAccessibleName(tr("Open images"));
  setModel(&album);
  setItemDelegate(new FilmFrame(album, this));
  setFlow(LeftToRight);
  setUniformItemSizes(true);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollMode(ScrollPerPixel);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFixedHeight(78 + fontMetrics().height());
  // The album alone decides which is current, so keys go to the window and a click only asks.
  setFocusPolicy(Qt::NoFocus);
  setSelectionMode(NoSelection);
  connect(this, &QListView::pressed, &album,
          [&album](const QModelIndex& index) { album.show(index.row()); });
  connect(&album, &Album::currentChanged, this, [this, &album](int row) {
    setVisible(album.rowCount() > 1);
    scrollTo(album.index(row));
    viewport()->update();
  });
  hide();
}

}  // namespace limen::ui

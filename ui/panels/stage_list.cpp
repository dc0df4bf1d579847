#include "ui/panels/stage_list.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <utility>

#include "core/recipe/editing.hpp"
#include "ui/theme.hpp"

namespace limen::ui {
namespace {

constexpr int kLaneWidth = 8;
constexpr int kDotInset = 11;
constexpr int kMostLanes = 6;

}  // namespace

StageList::StageList(Session& session, const Probe& probe)
    : session_(session), model_(new StageModel(session, probe, this)), card_(new StageCard(this)) {
  setObjectName("stages");
  setAccessibleName(tr("Stages"));
  setModel(model_);
  setItemDelegate(card_);
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollMode(ScrollPerPixel);
  setEditTriggers(DoubleClicked);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  connect(selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this](const QModelIndex& current) {
            if (!current.isValid() ||
                model_->portAt(current.row()).stage == session_.comparison().selected().stage)
              return;
            session_.comparison().select(model_->portAt(current.row()));
          });
  connect(&session.comparison(), &Comparison::selectionChanged, this, &StageList::followSelection);
  connect(model_, &StageModel::modelReset, this, &StageList::followSelection);
  connect(&session.document(), &Document::changed, this, &StageList::routeWires);
  connect(model_, &StageModel::heightChanged, this, [this] {
    scheduleDelayedItemsLayout();
    scrollTo(currentIndex());
  });
  routeWires();
  followSelection();
}

QPointF StageList::dotOf(int row) const {
  return {1.0 * card_->gutter - kDotInset, QRectF(visualRect(model_->index(row))).center().y()};
}

void StageList::routeWires() {
  const Recipe& recipe = session_.recipe();
  const std::vector<Wire> before = std::exchange(wires_, {});
  int lanes = 1;
  for (int row = 1; row <= std::ssize(recipe.stages); ++row) {
    for (const Port& input : recipe.stages[row - 1].inputs) {
      Wire wire{recipe.indexOf(input.stage) + 1, row, 0};
      // Wires from one stage may share a lane.
      const auto crosses = [&](const Wire& other) {
        return other.lane == wire.lane && other.from != wire.from && other.to > wire.from;
      };
      wire.lane = wire.to - wire.from > 1 ? 1 : 0;
      while (wire.lane > 0 && wire.lane < kMostLanes && std::ranges::any_of(wires_, crosses))
        ++wire.lane;
      lanes = std::max(lanes, wire.lane);
      wires_.push_back(wire);
    }
  }
  card_->gutter = 2 * kDotInset + lanes * kLaneWidth + 2;
  if (wires_ != before) viewport()->update();
}

void StageList::followSelection() {
  for (int row = 0; row < model_->rowCount(); ++row) {
    if (model_->portAt(row).stage == session_.comparison().selected().stage)
      setCurrentIndex(model_->index(row));
  }
}

void StageList::dataChanged(const QModelIndex& first, const QModelIndex& last,
                            const QList<int>& roles) {
  // QListView's own would lay out and paint every row.
  QAbstractItemView::dataChanged(first, last, roles);  // NOLINT(bugprone-parent-virtual-call)
}

void StageList::resizeEvent(QResizeEvent* event) {
  QListView::resizeEvent(event);
  scrollTo(currentIndex());
}

void StageList::paintEvent(QPaintEvent* event) {
  QListView::paintEvent(event);
  const Theme& theme = Theme::current();
  const int current = currentIndex().row();
  QPainter painter(viewport());
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Wire& wire : wires_) {
    const QPointF from = dotOf(wire.from);
    const QPointF to = dotOf(wire.to);
    if (to.y() < event->rect().top() || from.y() > event->rect().bottom()) continue;
    const double x = from.x() - (wire.lane == 0 ? 0 : wire.lane * kLaneWidth + 4);
    constexpr double kBend = 16;
    QPainterPath path(from);
    path.quadTo(x, from.y(), x, from.y() + kBend);
    path.lineTo(x, to.y() - kBend);
    path.quadTo(x, to.y(), to.x(), to.y());
    painter.strokePath(path,
                       QPen(wire.to == current ? theme.accent : withAlpha(theme.faint, 170), 1.6));
  }
  for (int row = 0; row < model_->rowCount(); ++row) {
    painter.setPen(QPen(row == current ? theme.accent : theme.faint, 1.6));
    painter.setBrush(row == current ? theme.accent : theme.window);
    painter.drawEllipse(dotOf(row), 4, 4);
  }
  if (drag_ && drag_->at) paintDrag(painter, *drag_, *drag_->at);
}

void StageList::paintDrag(QPainter& painter, const Drag& drag, QPointF at) const {
  painter.setPen(QPen(Theme::current().warm, 2.5, Qt::SolidLine, Qt::RoundCap));
  const double y = visualRect(model_->index(gapAt(at) - 1)).bottom() + 1;
  painter.drawLine(drag.wire ? QLineF(dotOf(drag.row), at)
                             : QLineF(card_->gutter, y, viewport()->width() - 8, y));
}

void StageList::mousePressEvent(QMouseEvent* event) {
  const QPointF place = event->position();
  const int row = indexAt(place.toPoint()).row();
  QListView::mousePressEvent(event);
  if (row < 0 || event->button() != Qt::LeftButton) return;
  // Also when it is selected already, since a held view or another pane may show something else.
  if (session_.comparison().selected().output == 0)
    session_.comparison().select(model_->portAt(row));
  drag_ = {row, place.x() < card_->gutter, place};
}

void StageList::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_ || (!drag_->at && (event->position() - drag_->start).manhattanLength() <
                                   QApplication::startDragDistance()))
    return;
  if (drag_->row == 0 && !drag_->wire) return;
  drag_->at = event->position();
  scrollTo(indexAt(event->position().toPoint()));
  viewport()->update();
}

void StageList::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  QListView::mouseReleaseEvent(event);
  if (drag && drag->at && drag->row < model_->rowCount()) drop(*drag, event->position());
  viewport()->update();
}

int StageList::gapAt(QPointF place) const {
  int gap = 1;
  while (gap < model_->rowCount() && dotOf(gap).y() < place.y()) ++gap;
  return gap;
}

void StageList::drop(const Drag& drag, QPointF place) {
  if (!drag.wire) {
    const int gap = gapAt(place);
    const std::string id = model_->portAt(drag.row).stage;
    if (gap == drag.row || gap == drag.row + 1) return;
    return session_.document().edit(tr("Move Stage"), [&](Recipe& recipe) {
      moveStage(recipe, id, gap - (gap > drag.row ? 2 : 1));
    });
  }
  const int other = indexAt(place.toPoint()).row();
  if (other < 0 || other == drag.row) return;
  const Port from = model_->portAt(std::min(other, drag.row));
  const Port to = model_->portAt(std::max(other, drag.row));
  session_.document().edit(tr("Rewire"),
                           [&](Recipe& recipe) { rewire(recipe, to.stage, 0, from); });
}

}  // namespace limen::ui

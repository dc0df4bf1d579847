#include "ui/panels/objects_panel.hpp"

#include <QHeaderView>

#include "ui/panels/count_view.hpp"

namespace limen::ui {

ObjectsPanel::ObjectsPanel(Session& session, Viewer& viewer) : session_(session), viewer_(viewer) {
  table_->setObjectName("objects");
  table_->setAccessibleName(tr("Objects"));
  table_->setModel(model_);
  table_->setFrameShape(QFrame::NoFrame);
  table_->setShowGrid(false);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
  table_->horizontalHeader()->setHighlightSections(false);
  table_->horizontalHeader()->setResizeContentsPrecision(0);
  table_->sortByColumn(0, Qt::AscendingOrder);
  table_->setSortingEnabled(true);
  table_->horizontalHeader()->setSortIndicatorShown(false);
  addWidget(table_);
  addWidget(new CountView(session));
  setSizes({440, 260});
  setStretchFactor(0, 1);

  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& selected) {
            if (!selected.isEmpty()) choose(selected.front().topLeft());
          });
  connect(model_, &QAbstractItemModel::modelReset, this, &ObjectsPanel::followMarks);
  connect(&session, &Session::marksChanged, this, &ObjectsPanel::followMarks);
  connect(&session, &Session::censusChanged, this, [this] {
    model_->show(session_.census());
    table_->resizeColumnsToContents();
    table_->setColumnWidth(0, fontMetrics().horizontalAdvance("00000000"));
  });
  connect(&session.comparison(), &Comparison::selectionChanged, this, [this] {
    setVisible(labelsFor(session_.recipe(), session_.comparison().selected()).has_value());
  });
  hide();
}

void ObjectsPanel::choose(const QModelIndex& index) {
  Marks marks = session_.marks();
  const std::size_t object = model_->objectAt(index.row());
  if (std::exchange(marks.object, object) == object) return;
  session_.setMarks(marks);
  const Measures& measures = session_.census()->table.inPixels.at(object);
  viewer_.reveal({measures.centroidX, measures.centroidY});
}

void ObjectsPanel::followMarks() {
  const std::optional<std::size_t> object = session_.marks().object;
  const QModelIndexList rows = table_->selectionModel()->selectedRows();
  if (!object) return table_->clearSelection();
  if (rows.isEmpty() || model_->objectAt(rows.front().row()) != *object)
    table_->selectRow(model_->rowOf(*object));
}

}  // namespace limen::ui

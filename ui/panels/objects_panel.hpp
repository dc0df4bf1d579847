#pragma once

#include <QSplitter>
#include <QTableView>

#include "ui/panels/object_model.hpp"
#include "ui/viewer/viewer.hpp"

namespace limen::ui {

/// The table of objects, linked to the image both ways, beside their count at other levels. It
/// shows while the recipe has objects.
class ObjectsPanel : public QSplitter {
  Q_OBJECT

 public:
  ObjectsPanel(Session& session, Viewer& viewer);

 private:
  void choose(const QModelIndex& index);
  void followMarks();

  Session& session_;
  Viewer& viewer_;
  ObjectModel* model_ = new ObjectModel(this);
  QTableView* table_ = new QTableView;
};

}  // namespace limen::ui

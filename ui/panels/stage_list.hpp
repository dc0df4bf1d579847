#pragma once

#include <QListView>

#include "ui/panels/stage_cards.hpp"

namespace limen::ui {

/// The stages as cards, joined by wires. Drag a card to move it, or its dot to another card to
/// rewire it.
class StageList : public QListView {
  Q_OBJECT

 public:
  StageList(Session& session, const Probe& probe);

  QPointF dotOf(int row) const;

 protected:
  void dataChanged(const QModelIndex& first, const QModelIndex& last,
                   const QList<int>& roles) override;
  void resizeEvent(QResizeEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyboardSearch(const QString& /*search*/) override {}

 private:
  struct Wire {
    int from;
    int to;
    /// 0 runs straight down to the next row; the others pass further and further to the left.
    int lane;

    bool operator==(const Wire&) const = default;
  };

  struct Drag {
    int row;
    bool wire;
    QPointF start;
    std::optional<QPointF> at{};
  };

  void routeWires();
  void followSelection();
  /// The row that a card dropped here would come before.
  int gapAt(QPointF place) const;
  void drop(const Drag& drag, QPointF place);
  void paintDrag(QPainter& painter, const Drag& drag, QPointF at) const;

  Session& session_;
  StageModel* model_;
  StageCard* card_;
  std::vector<Wire> wires_;
  std::optional<Drag> drag_;
};

}  // namespace limen::ui

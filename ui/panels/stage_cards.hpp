#pragma once

#include <QAbstractListModel>
#include <QStyledItemDelegate>

#include "ui/model/probe.hpp"

namespace limen::ui {

/// A row for the source, then one for each stage. Editing a row renames its stage.
class StageModel : public QAbstractListModel {
  Q_OBJECT

 public:
  enum Role : std::uint16_t { kSummary = Qt::UserRole, kTime, kProbe, kWarning, kBypassed };

  StageModel(Session& session, const Probe& probe, QObject* parent);

  Port portAt(int row) const { return {cards_.at(row).id}; }

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 Q_SIGNALS:
  void heightChanged();

 private:
  /// What a row shows. Only rows that change are painted again.
  struct Card {
    std::string id;
    QString title;
    QString summary;
    QString time;
    QString probe;
    QString warning;
    QImage thumbnail;
    bool bypassed = false;

    bool operator==(const Card&) const = default;
  };

  void refresh();
  void readProbe();
  void show(int row, Card card);
  Card cardOf(const std::string& id, const std::string& problem) const;

  Session& session_;
  const Probe& probe_;
  std::vector<Card> cards_;
};

/// Paints a row as a card, leaving `gutter` free on the left for the wires.
class StageCard : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  int gutter = 0;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;
  void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const override;

 private:
  QRect cardIn(const QRect& row) const { return row.adjusted(gutter, 3, -8, -3); }
  QRect textIn(const QRect& row) const;
};

}  // namespace limen::ui

#pragma once

#include <QAbstractTableModel>

#include "ui/model/census.hpp"

namespace limen::ui {

/// A census as rows: the label, and then each measurement, in micrometres where those are known.
class ObjectModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  using QAbstractTableModel::QAbstractTableModel;

  void show(std::shared_ptr<const Census> census);
  std::size_t objectAt(int row) const { return order_.at(row); }
  int rowOf(std::size_t object) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  void sort(int column, Qt::SortOrder order) override;

 private:
  bool physical() const { return census_ && !census_->table.inMicrometres.empty(); }
  double valueOf(std::size_t object, int column) const;
  void arrange();
  /// The same in each row, so that they line up: four digits of the column's mean.
  int decimalsFor(int column) const;

  std::shared_ptr<const Census> census_;
  std::vector<int> decimals_;
  std::vector<std::size_t> order_;
  int sortColumn_ = 0;
  Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

}  // namespace limen::ui

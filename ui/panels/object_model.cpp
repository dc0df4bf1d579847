#include "ui/panels/object_model.hpp"

#include <algorithm>

#include "ui/model/text.hpp"

namespace limen::ui {

void ObjectModel::show(std::shared_ptr<const Census> census) {
  beginResetModel();
  census_ = std::move(census);
  const double sign = sortOrder_ == Qt::AscendingOrder ? 1 : -1;
  std::vector<std::pair<double, std::size_t>> keyed;
  for (std::size_t i = 0; census_ && i < census_->table.size(); ++i)
    keyed.emplace_back(std::fmin(sign * valueOf(i, sortColumn_), HUGE_VAL), i);
  std::ranges::sort(keyed);
  order_.clear();
  for (const auto& [key, object] : keyed) order_.push_back(object);
  endResetModel();
}

void ObjectModel::sort(int column, Qt::SortOrder order) {
  sortColumn_ = std::max(column, 0);
  sortOrder_ = order;
  show(census_);
}

int ObjectModel::rowOf(std::size_t object) const {
  return static_cast<int>(std::ranges::find(order_, object) - order_.begin());
}

int ObjectModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(order_.size());
}

int ObjectModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : 1 + static_cast<int>(measurements().size());
}

QVariant ObjectModel::data(const QModelIndex& index, int role) const {
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(Qt::AlignRight | Qt::AlignVCenter);
  return role == Qt::DisplayRole ? figureText(valueOf(objectAt(index.row()), index.column()), {})
                                 : QVariant();
}

QVariant ObjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
  if (section == 0) return tr("No.");
  const Measurement& measurement = measurements()[section - 1];
  const QStringList units{"", " (px)", physical() ? " (µm)" : " (px)",
                          physical() ? " (µm²)" : " (px)", " (°)"};
  return qText(measurement.title) + units[static_cast<int>(measurement.unit)];
}

double ObjectModel::valueOf(std::size_t object, int column) const {
  return column == 0 ? static_cast<double>(object + 1)
                     : census_->table.valueOf(object, measurements()[column - 1], physical());
}

}  // namespace limen::ui

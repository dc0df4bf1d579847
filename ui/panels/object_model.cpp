#include "ui/panels/object_model.hpp"

#include <algorithm>

#include "ui/model/text.hpp"

namespace limen::ui {

constexpr Qt::Alignment kAlignment = Qt::AlignRight | Qt::AlignVCenter;

void ObjectModel::show(std::shared_ptr<const Census> census) {
  beginResetModel();
  census_ = std::move(census);
  decimals_.clear();
  for (int column = 0; census_ && column < columnCount({}); ++column)
    decimals_.push_back(decimalsFor(column));
  arrange();
  endResetModel();
}

void ObjectModel::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sortColumn_ = std::max(column, 0);
  sortOrder_ = order;
  arrange();
  endResetModel();
}

void ObjectModel::arrange() {
  const double sign = sortOrder_ == Qt::AscendingOrder ? 1 : -1;
  std::vector<std::pair<double, std::size_t>> keyed;
  for (std::size_t i = 0; census_ && i < census_->table.size(); ++i)
    keyed.emplace_back(std::fmin(sign * valueOf(i, sortColumn_), HUGE_VAL), i);
  std::ranges::sort(keyed);
  order_.clear();
  for (const auto& [key, object] : keyed) order_.push_back(object);
}

int ObjectModel::decimalsFor(int column) const {
  bool areWhole = true;
  double total = 0;
  for (std::size_t i = 0; i < census_->table.size(); ++i) {
    const double value = valueOf(i, column);
    if (!std::isfinite(value)) continue;
    areWhole = areWhole && value == std::floor(value);
    total += std::abs(value);
  }
  if (areWhole) return 0;
  const double mean = total / static_cast<double>(census_->table.size());
  return static_cast<int>(std::clamp(3 - std::floor(std::log10(mean)), 1.0, 15.0));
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
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(kAlignment);
  if (role != Qt::DisplayRole) return {};
  const double value = valueOf(objectAt(index.row()), index.column());
  return std::isnan(value) ? figureText(value, {}) : groupedText(value, decimals_[index.column()]);
}

QVariant ObjectModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role == Qt::TextAlignmentRole) return QVariant::fromValue(kAlignment);
  if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
  // The style would draw its own arrow over a title on the right. The others keep room for one.
  const QString arrow = sortOrder_ == Qt::AscendingOrder ? "▴ " : "▾ ";
  const QString mark = section == sortColumn_ ? arrow : "\u2003";
  if (section == 0) return mark + tr("No.");
  const Measurement& measurement = measurements()[section - 1];
  const QStringList units{"", " (px)", physical() ? " (µm)" : " (px)",
                          physical() ? " (µm²)" : " (px)", " (°)"};
  return mark + qText(measurement.title) + units[static_cast<int>(measurement.unit)];
}

double ObjectModel::valueOf(std::size_t object, int column) const {
  return column == 0 ? static_cast<double>(object + 1)
                     : census_->table.valueOf(object, measurements()[column - 1], physical());
}

}  // namespace limen::ui

#include "core/batch/object_table.hpp"

#include <fmt/core.h>

#include <iterator>

#include "core/files/csv.hpp"

namespace limen {

void ObjectTable::add(std::string_view input, int page, std::string_view stage,
                      std::span<const ObjectStats> objects) {
  const std::string start = fmt::format("{},{},{}", csvText(input), page, csvText(stage));
  std::size_t label = 0;
  for (const ObjectStats& object : objects) {
    fmt::format_to(std::back_inserter(csv_), "{},{},{},{:.4f},{:.4f},{},{},{},{}\n", start, ++label,
                   object.area, object.centroidX(), object.centroidY(), object.left, object.top,
                   object.right - object.left + 1, object.bottom - object.top + 1);
  }
}

}  // namespace limen

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/rules/objects.hpp"

namespace limen {

/// The objects of any number of pages, as CSV.
class ObjectTable {
 public:
  void add(std::string_view input, int page, std::string_view stage,
           std::span<const ObjectStats> objects);
  const std::string& csv() const { return csv_; }

 private:
  std::string csv_ =
      "input,page,stage,label,area_px,centroid_x_px,centroid_y_px,left_px,top_px,width_px,height_"
      "px\n";
};

}  // namespace limen

#include <array>

#include "core/errors.hpp"
#include "core/stages/blur.hpp"
#include "core/stages/edges.hpp"
#include "core/stages/gradient.hpp"
#include "core/stages/gray.hpp"
#include "core/stages/objects.hpp"
#include "core/stages/thin.hpp"
#include "core/stages/threshold.hpp"
#include "core/stages/tiles.hpp"

namespace limen {

std::span<const StageType* const> stageTypes() {
  static const std::array kTypes{
      typeOf<stages::Gray>(),       //
      typeOf<stages::Blur>(),       //
      typeOf<stages::Gradient>(),   //
      typeOf<stages::Thin>(),       //
      typeOf<stages::Edges>(),      //
      typeOf<stages::Threshold>(),  //
      typeOf<stages::Tiles>(),      //
      typeOf<stages::Objects>(),    //
  };
  return kTypes;
}

const StageType& stageTypeNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const StageType* type : stageTypes()) {
    if (type->name == name) return *type;
    names.push_back(type->name);
  }
  throwUnknown("stage type", name, names);
}

}  // namespace limen

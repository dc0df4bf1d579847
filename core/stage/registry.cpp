#include <array>

#include "core/errors.hpp"
#include "core/stages/blur.hpp"
#include "core/stages/border.hpp"
#include "core/stages/clahe.hpp"
#include "core/stages/classes.hpp"
#include "core/stages/crop.hpp"
#include "core/stages/distance.hpp"
#include "core/stages/edges.hpp"
#include "core/stages/fill.hpp"
#include "core/stages/flatten.hpp"
#include "core/stages/gradient.hpp"
#include "core/stages/gray.hpp"
#include "core/stages/invert.hpp"
#include "core/stages/local.hpp"
#include "core/stages/logic.hpp"
#include "core/stages/median.hpp"
#include "core/stages/morphology.hpp"
#include "core/stages/noise.hpp"
#include "core/stages/objects.hpp"
#include "core/stages/outline.hpp"
#include "core/stages/page.hpp"
#include "core/stages/score.hpp"
#include "core/stages/small.hpp"
#include "core/stages/spikes.hpp"
#include "core/stages/split.hpp"
#include "core/stages/thin.hpp"
#include "core/stages/threshold.hpp"
#include "core/stages/tiles.hpp"

namespace limen {

std::span<const StageType* const> stageTypes() {
  static const std::array kTypes{
      typeOf<stages::Gray>(),           //
      typeOf<stages::Crop>(),           //
      typeOf<stages::Invert>(),         //
      typeOf<stages::Noise>(),          //
      typeOf<stages::Spikes>(),         //
      typeOf<stages::Blur>(),           //
      typeOf<stages::Median>(),         //
      typeOf<stages::Clahe>(),          //
      typeOf<stages::Flatten>(),        //
      typeOf<stages::Gradient>(),       //
      typeOf<stages::Thin>(),           //
      typeOf<stages::Edges>(),          //
      typeOf<stages::Threshold>(),      //
      typeOf<stages::Classes>(),        //
      typeOf<stages::Tiles>(),          //
      typeOf<stages::Local>(),          //
      typeOf<stages::Outline>(),        //
      typeOf<stages::Morphology>(),     //
      typeOf<stages::Fill>(),           //
      typeOf<stages::Small>(),          //
      typeOf<stages::Border>(),         //
      typeOf<stages::Combine>(),        //
      typeOf<stages::Distance>(),       //
      typeOf<stages::SplitTouching>(),  //
      typeOf<stages::Objects>(),        //
      typeOf<stages::PageOfInk>(),      //
      typeOf<stages::Score>(),          //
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

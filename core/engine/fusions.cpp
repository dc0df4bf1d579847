#include "core/engine/fusions.hpp"

#include <array>

#include "core/stages/blur.hpp"
#include "core/stages/edges.hpp"
#include "core/stages/gradient.hpp"
#include "core/stages/gray.hpp"
#include "core/stages/thin.hpp"
#include "core/stages/threshold.hpp"

namespace limen {
namespace {

using Line = std::span<const Stage* const>;

template <class Wanted>
std::optional<Wanted> find(Line line) {
  for (const Stage* stage : line) {
    if (const auto found = stage->as<Wanted>()) return found;
  }
  return std::nullopt;
}

RidgeChain chainOf(Line line, const StageRun& run) {
  RidgeChain chain{run.image(), {}, {}, find<stages::Gradient>(line).value().sobel()};
  if (const auto gray = find<stages::Gray>(line)) chain.gray = gray->ruleFor(*run.inputs[0]);
  if (const auto blur = find<stages::Blur>(line)) chain.taps = blur->taps(chain.source.type);
  return chain;
}

}  // namespace

std::span<const Fusion> fusions() {
  const auto toRidges = [](std::initializer_list<Fusion::Link> more) {
    std::vector<Fusion::Link> line{{typeOf<stages::Gray>(), true},
                                   {typeOf<stages::Blur>(), true},
                                   {typeOf<stages::Gradient>()},
                                   {typeOf<stages::Thin>()}};
    line.insert(line.end(), more);
    return line;
  };
  static const std::array kFusions{
      Fusion{toRidges({{typeOf<stages::Edges>()}}),
             [](Line line, StageRun& run) {
               find<stages::Edges>(line).value().runOn(chainOf(line, run), run);
             }},
      Fusion{toRidges({}),
             [](Line line, StageRun& run) {
               stages::Thin::deliver(run.backend.thin(chainOf(line, run)), run);
             }},
      Fusion{{{typeOf<stages::Gray>()}, {typeOf<stages::Threshold>()}},
             [](Line line, StageRun& run) {
               find<stages::Threshold>(line).value().runOn(
                   run.image(), find<stages::Gray>(line).value().ruleFor(*run.inputs[0]), run);
             }}};
  return kFusions;
}

}  // namespace limen

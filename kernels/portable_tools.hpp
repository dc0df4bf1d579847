#pragma once

#include "kernels/backend.hpp"
#include "kernels/loops/pixel_rules.hpp"

namespace limen {

/// What Filters, Levels and Shapes are written with, once for both back ends.
///
/// `Context::forEach(size, body)` calls `body(x, y)` in any order, and `Context::kBlock` is how
/// many pixels of a row suit one call. `inOneTeam` and `inTeams` run what loops/team.hpp describes.
template <class Context>
class PortableTools {
 public:
  PortableTools(Backend& owner, Context lent) : backend(owner), context(lent) {}

 protected:
  static constexpr int kBlock = Context::kBlock;

  template <class Out, class A, class B = A, class Rule>
  Image map(Rule rule, const Image& a, const Image& b = {}) {
    Image out = backend.allocate(a.size(), kPixelTypeOf<Out>);
    context.forEach(loops::blocksOf<kBlock>(a.size()),
                    loops::MapPixels<Out, A, B, kBlock, Rule>{a, b ? b : a, out, rule});
    return out;
  }

  Backend& backend;
  Context context;
};

}  // namespace limen

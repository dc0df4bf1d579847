#pragma once

#include "kernels/loops/equalise.hpp"
#include "kernels/loops/median.hpp"
#include "kernels/loops/spikes.hpp"
#include "kernels/loops/surface_fit.hpp"
#include "kernels/loops/windows.hpp"
#include "kernels/portable_tools.hpp"

namespace limen {

/// Besides its loop, a back end supplies `maxWindow`, `slideWindow`, `countTiles` and `widenRange`.
template <class Context>
class PortableFilters final : public Filters, PortableTools<Context> {
  using Tools = PortableTools<Context>;
  using Tools::backend;
  using Tools::context;
  using Tools::kBlock;
  using Byte = std::uint8_t;

 public:
  using Tools::Tools;

  Image crop(const Image& image, Rect part) override {
    Image out = backend.allocate({part.width, part.height}, image.type);
    withPixelType(image.type, [&]<class T>(T) {
      context.forEach(loops::blocksOf<kBlock>(out.size()),
                      loops::Crop<T, kBlock>{image, out, {part.x, part.y}});
    });
    return out;
  }

  Image invert(const Image& image) override { return sameType(loops::Invert{}, image); }

  Image toFloat(const Image& image, bool takeRoot) override {
    return withStoredType(image.type, [&]<class T>(T) {
      return this->template map<float, T>(loops::ToFloat{takeRoot}, image);
    });
  }

  Image direction(const Image& gx, const Image& gy) override {
    return gx.type == PixelType::I16
               ? this->template map<float, std::int16_t>(loops::Direction{}, gx, gy)
               : this->template map<float, float>(loops::Direction{}, gx, gy);
  }

  Quantised quantise(const Image& image, int levels, Ends ends) override {
    FiniteRange given;
    given.add(ends.low);
    given.add(ends.leastHigh);
    const auto range = backend.template take<FiniteRange>();
    context.forEach({1, 1}, loops::Store<FiniteRange>{range.get(), given});
    widenRange(context, image, range.get());
    if (!std::isnan(ends.low))
      context.forEach({1, 1},
                      loops::Store<std::uint32_t>{&range->invertedLowKey, ~orderedKey(ends.low)});
    return {withPixelType(image.type,
                          [&]<class T>(T) {
                            return this->template map<std::uint16_t, T>(
                                loops::QuantiseOver{range.get(), levels}, image);
                          }),
            range};
  }

  Image select(const Image& mask, const Image& image, float other) override {
    return withPixelType(image.type, [&]<class T>(T) {
      return this->template map<T, T, Byte>(loops::Select<T>{loops::saturated<T>(other)}, image,
                                            mask);
    });
  }

  Image combine(const Image& first, const Image& second, Logic logic) override {
    using Word = std::uint32_t;
    const auto all = [](bool set) { return set ? 0x80808080U : 0; };
    const loops::Combine rule{all(logic != Logic::And),
                              all(logic == Logic::Or || logic == Logic::Xor),
                              all(logic == Logic::And || logic == Logic::Or)};
    Image out = backend.allocate(first.size(), PixelType::U8);
    context.forEach(
        loops::blocksOf<kBlock>(out.size()),
        loops::MapPixels<Word, Word, Word, kBlock / 4, loops::Combine>{first, second, out, rule});
    return out;
  }

  Image addNoise(const Image& image, float deviation, std::uint32_t seed) override {
    return sameType(loops::AddNoise{deviation, seed}, image);
  }

  Image removeSpikes(const Image& image, float sharpness) override {
    constexpr int kN = Context::kWideBlock;
    Image out = backend.allocate(image.size(), image.type);
    withPixelType(image.type, [&]<class T>(T) {
      context.forEach(loops::blocksOf<kN>(image.size()),
                      loops::RemoveSpikes<T, kN>{image, out, sharpness});
    });
    return out;
  }

  Image median(const Image& image, int radius) override {
    if (radius == 0) return image;
    constexpr int kN = Context::kWideBlock;
    Image out = backend.allocate(image.size(), image.type);
    const Size blocks = loops::blocksOf<kN>(image.size());
    const Size pairs{blocks.width, ceilDiv(blocks.height, 2)};
    withKeyType(image.type, [&]<class T>(T) {
      if (radius == 1) return context.forEach(pairs, loops::SmallMedian<T, kN, 1>{image, out});
      if (radius == 2) return context.forEach(pairs, loops::SmallMedian<T, kN, 2>{image, out});
      const Image keys =
          sizeof(T) == 4 ? this->template map<T, T>(loops::ToKey<T>(), image) : image;
      context.forEach(blocks, loops::LargeMedian<T, kN>{keys, out, radius});
    });
    return out;
  }

  Image extreme(const Image& image, int radius, Extreme which) override {
    if (radius == 0) return image;
    Image out = backend.allocate(image.size(), image.type);
    const loops::MaxWindow job{image, out, radius, which == Extreme::Least ? ~0U : 0};
    withKeyType(image.type, [&](auto key) { maxWindow(context, key, job); });
    return out;
  }

  Image mean(const Image& image, int radius) override {
    return withIntegerType(
        image.type, [&]<class T>(T) { return slide<T>(image, radius, loops::WindowMean<T>{}); });
  }

  Image localMask(const Image& image, int radius, const LocalRule& rule) override {
    return withIntegerType(image.type, [&]<class T>(T) {
      return rule.needsSquares() ? slide<T>(image, radius, loops::WindowMask<true>{rule})
                                 : slide<T>(image, radius, loops::WindowMask<false>{rule});
    });
  }

  Image equalise(const Image& image, int tiles, double clipLimit) override {
    const auto grid = loops::EqualisingGrid::of(image, tiles);
    const auto counts =
        backend.template takeZeroed<std::uint32_t>(grid.entries() * sizeof(std::uint32_t));
    const double limit = std::clamp(clipLimit * static_cast<double>(grid.tile.pixels()) / grid.bins,
                                    1.0, 1.0 * UINT32_MAX);
    return withIntegerType(image.type, [&]<class T>(T) {
      countTiles(context, T{}, image, grid, counts.get());
      inTeams(context, tiles * tiles,
              loops::ClipTiles{counts.get(), grid.bins, static_cast<std::uint32_t>(limit)});
      const Size table{grid.bins, (tiles + 1) * (tiles + 1)};
      const auto corners = backend.template take<loops::Corner<T>>(table.pixels());
      context.forEach(table, loops::GatherCorners<T>{grid, counts.get(), corners.get()});
      return this->template map<T, T>(
          loops::BlendCorners<T>{corners.get(), tiles, grid.bins,
                                 1 / static_cast<float>(grid.tile.width),
                                 1 / static_cast<float>(grid.tile.height)},
          image);
    });
  }

  Image flatten(const Image& image, const Image& background, Flattening how) override {
    return sameType(loops::FlattenByImage{how}, image, background);
  }

  std::shared_ptr<SurfaceFits> fitSurface(const Image& source, GrayRule rule) override {
    auto fits = backend.template take<SurfaceFits>();
    inTeams(context, 2, loops::FitEachSide{{source, rule}, fits.get()});
    return fits;
  }

  Image flatten(const Image& image, const SurfaceFits* background, bool divides) override {
    return divides ? sameType(loops::FlattenByFit<true>{background}, image)
                   : sameType(loops::FlattenByFit<false>{background}, image);
  }

  Image render(const SurfaceFits* background, Size size, PixelType type) override {
    Image out = backend.allocate(size, type);
    withPixelType(type, [&]<class T>(T) {
      context.forEach(loops::blocksOf<kBlock>(size), loops::Render<T, kBlock>{background, out});
    });
    return out;
  }

  Image pastHalfway(const Image& image, const Image& peaks, float base, Foreground side) override {
    const loops::PastHalfway rule{base, side == Foreground::Bright ? 1.0F : -1.0F};
    return withPixelType(
        image.type, [&]<class T>(T) { return this->template map<Byte, T>(rule, image, peaks); });
  }

 private:
  template <class Body>
  static auto withIntegerType(PixelType type, Body body) {
    return type == PixelType::U8 ? body(Byte{}) : body(std::uint16_t{});
  }

  template <class Body>
  static void withKeyType(PixelType type, Body body) {
    type == PixelType::F32 ? body(std::uint32_t{}) : withIntegerType(type, body);
  }

  template <class Rule>
  Image sameType(Rule rule, const Image& a, const Image& b = {}) {
    return withPixelType(a.type, [&]<class T>(T) { return this->template map<T, T>(rule, a, b); });
  }

  template <class T, class Rule>
  Image slide(const Image& image, int radius, Rule rule) {
    Image out = backend.allocate(image.size(), kPixelTypeOf<typename Rule::Out>);
    slideWindow(context, T{}, image, radius, rule, out);
    return out;
  }
};

}  // namespace limen

#pragma once

#include <bit>

#include "kernels/loops/distance.hpp"
#include "kernels/loops/matching.hpp"
#include "kernels/loops/paint.hpp"
#include "kernels/loops/runs.hpp"
#include "kernels/loops/watershed.hpp"
#include "kernels/portable_tools.hpp"

namespace limen {

template <class Context>
class PortableShapes final : public Shapes, PortableTools<Context> {
  using Tools = PortableTools<Context>;
  using Tools::backend;
  using Tools::context;
  using Tools::kBlock;
  using Byte = std::uint8_t;

 public:
  using Tools::Tools;

  Image distance(const Image& mask) override {
    constexpr int kN = Context::kWideBlock;
    const Size chunks{mask.width, ceilDiv(mask.height, loops::kRowsPerChunk)};
    const Image downward = backend.allocate(chunks, PixelType::U16);
    const Image upward = backend.allocate(chunks, PixelType::U16);
    const Image gaps = backend.allocate(mask.size(), PixelType::U16);
    const loops::ColumnGaps<kN> columns{mask, downward, upward, gaps};
    context.forEach(loops::blocksOf<kN>(chunks), loops::LeaveChunks<kN>{columns});
    context.forEach(loops::blocksOf<kN>({mask.width, 2}), loops::EnterChunks<kN>{columns});
    context.forEach(loops::blocksOf<kN>(chunks), loops::CrossChunks<kN>{columns});

    const Image least = leastGaps(gaps);
    const Image leastOfGroups = leastGaps(least);
    Image out = backend.allocate(mask.size(), PixelType::F32);
    context.forEach(least.size(), loops::SearchRows{gaps, least, leastOfGroups, out});
    return out;
  }

  Image split(const Image& mask, float share) override {
    const std::size_t pixels = std::size_t{1} * mask.paddedWidth() * mask.height;
    if (pixels > INT32_MAX) throw std::length_error("only images below 2 gigapixels can be split");
    const Image heights = distance(mask);
    const Image parents = backend.allocate(mask.size(), PixelType::I32);
    const auto offers = backend.template take<std::uint64_t>(pixels);
    const auto contacts = backend.template take<std::uint32_t>(pixels);
    const auto counts =
        backend.template takeZeroed<loops::Basins::Counts>(sizeof(loops::Basins::Counts));
    const loops::Basins basins{heights, parents, offers.get(), contacts.get(), counts.get(), share};
    constexpr int kN = kBlock / 4;
    const Size blocks = loops::blocksOf<kN>(mask.size());
    context.forEach(blocks, loops::Climb<kN>{basins});
    context.forEach(blocks, loops::PointAtPeaks<kN>{basins});
    context.forEach(blocks, loops::ListContacts<kN>{basins});
    Image out = backend.mask(mask, 0, Foreground::Bright);

    const std::uint32_t touching = backend.read(counts.get(), 1)[0].contacts;
    if (touching == 0) return out;
    const Size list{static_cast<int>(touching), 1};
    const auto peaks = backend.template take<std::uint32_t>(std::bit_ceil(touching));
    std::uint32_t round = 0;
    do {
      context.forEach(list, loops::OfferMerges{basins, peaks.get()});
      context.forEach(list, loops::TakeOffers{basins, peaks.get(), ++round});
    } while (backend.read(counts.get(), 1)[0].merged == round);
    context.forEach(list, loops::CutBasins{basins, out});
    return out;
  }

  Image paint(const Image& labels, std::span<const Byte> values) override {
    const auto table = backend.written(values);
    Image out = backend.allocate(labels.size(), PixelType::U8);
    context.forEach(loops::blocksOf<loops::Paint::kN>(labels.size()),
                    loops::Paint{labels, out, table.get()});
    return out;
  }

  std::vector<Run> runs(const Image& labels, const Image& values) override {
    const auto counts = backend.template takeZeroed<std::uint32_t>(2 * sizeof(std::uint32_t));
    const auto pass = [&](int counter, Run* list) {
      context.forEach(loops::blocksOf<kBlock>(labels.size()),
                      loops::ListRuns<kBlock>{labels, values, counts.get() + counter, list});
    };
    pass(0, nullptr);
    const std::uint32_t count = backend.read(counts.get(), 1)[0];
    const auto list = backend.template take<Run>(std::bit_ceil(std::size_t{count}));
    pass(1, list.get());
    return backend.read(list.get(), count);
  }

  Matching match(const Image& labels, const Image& reference) override {
    struct Outcome {
      Matching matching;
      std::uint32_t isCrowded;
    };
    using Slot = loops::PixelCounts::Slot;
    constexpr int kPixelsPerSlot = 64;
    const auto few = static_cast<std::uint32_t>(labels.pixels() / kPixelsPerSlot);
    for (std::uint64_t slots = std::bit_ceil(few + 256); slots < INT32_MAX; slots *= 4) {
      const auto size = static_cast<std::uint32_t>(slots);
      const auto outcome = backend.template takeZeroed<Outcome>(sizeof(Outcome));
      const auto tables = backend.template takeZeroed<Slot>(3 * slots * sizeof(Slot));
      const loops::Pairing pairing{{tables.get(), size, &outcome->isCrowded},
                                   {tables.get() + size, 2 * size, &outcome->isCrowded},
                                   &outcome->matching};
      const auto count = [&]<class Label>(Label) {
        constexpr int kN = Context::kWideBlock;
        context.forEach(loops::blocksOf<kN>(labels.size()),
                        loops::CountPairs<Label, kN>{labels, reference, pairing.pairs});
      };
      reference.type == PixelType::I32 ? count(std::int32_t{})
                                       : withPixelType(reference.type, count);
      context.forEach({static_cast<int>(size), 1}, loops::SumAreas{pairing});
      context.forEach({static_cast<int>(size), 1}, loops::CountMatches{pairing});
      const Outcome found = backend.read(outcome.get(), 1)[0];
      if (found.isCrowded == 0) return found.matching;
    }
    throw std::length_error("there are too many objects to match");
  }

  Image compare(const Image& mask, const Image& reference) override {
    return this->template map<Byte, Byte>(loops::Agree{}, mask, reference);
  }

 private:
  Image leastGaps(const Image& gaps) {
    Image least =
        backend.allocate({ceilDiv(gaps.width, loops::kSearchBlock), gaps.height}, PixelType::U16);
    context.forEach(least.size(), loops::LeastGaps{gaps, least});
    return least;
  }
};

}  // namespace limen

#pragma once

#include <utility>

#include "kernels/loops/level_methods.hpp"
#include "kernels/loops/multi_otsu.hpp"
#include "kernels/loops/tiles.hpp"
#include "kernels/portable_tools.hpp"

namespace limen {

/// Besides its loops, a back end supplies `chooseOtsu`, `maskAt`, `measureTiles` and `lendGuides`.
template <class Context>
class PortableLevels final : public Levels, PortableTools<Context> {
  using Tools = PortableTools<Context>;
  using Tools::backend;
  using Tools::context;

 public:
  using Tools::Tools;

  float choose(const LevelCounts* counts, PixelType type, Method method) override {
    const auto report = backend.template newReport<float>();
    chosen(counts, type, method, report);
    backend.finish();
    return *report;
  }

  Threshold threshold(const Image& gray, Method method, Foreground foreground) override {
    Threshold result{backend.allocate(gray.size(), PixelType::U8),
                     backend.template newReport<float>()};
    const auto level = chosen(backend.countsOf(gray).get(), gray.type, method, result.level);
    maskAt(context, gray, level.get(), foreground, result.mask);
    return result;
  }

  Classified classify(const Image& gray, int classes) override {
    const auto counts = backend.countsOf(gray);
    const auto sums = backend.template take<loops::ChunkSums>();
    const loops::SumChunks summed{counts.get(), binCountOf(gray.type), sums.get()};
    inTeams(context, summed.chunks(), summed);
    const int most = loops::Partition::Tables::sizeFor(summed.bins);
    const auto candidates = backend.template take<loops::Candidate>(most);
    const auto kept = backend.template take<int>(most);
    const auto levels = backend.template newReport<std::array<float, kMaxCuts>>();
    const auto rule = backend.template take<loops::Classes>();
    const loops::ChooseClasses choose{
        classes, gray.type, summed, {candidates.get(), kept.get()}, rule.get(), levels->data()};
    inTeams(context, 1, choose);
    return withPixelType(gray.type, [&]<class T>(T) {
      const auto mapBy = [&](auto chosen) {
        return this->template map<std::uint8_t, T>(chosen, gray);
      };
      return Classified{classes <= 3 ? mapBy(loops::ChosenClasses<T, 2>{rule.get()})
                                     : mapBy(loops::ChosenClasses<T, kMaxCuts>{rule.get()}),
                        levels};
    });
  }

  TileThreshold tileOtsu(const Image& gray, int tileSize, float contrast,
                         Foreground foreground) override {
    const TileGrid grid{gray.size(), tileSize};
    const auto stats = backend.template take<TileStats>(grid.size().pixels());
    const auto guides = backend.template take<TileGuide>(grid.size().pixels());
    const auto places = backend.template take<TileField::Between>(gray.width + gray.height);
    const TileField field{grid, contrast, stats.get(), guides.get()};
    TileThreshold result{backend.allocate(gray.size(), PixelType::U8),
                         backend.allocate(grid.size(), gray.type),
                         backend.template newReport<bool>(), guides};

    const auto range = emptyRange_ ? std::exchange(emptyRange_, {})
                                   : backend.template takeZeroed<FiniteRange>(sizeof(FiniteRange));
    measureTiles(context, gray, grid, MeasuredTiles{stats.get(), range.get()});
    withPixelType(gray.type, [&]<class T>(T) {
      const loops::DecideTiles<T> decide{field, range.get(), result.levels, places.get()};
      context.forEach(decide.size(), decide);
      lendGuides(context, field, TileLines{grid.rows(), grid.columns(), grid.columns(), 1});
      lendGuides(context, field, TileLines{grid.columns(), grid.rows(), 1, grid.columns()});
      constexpr int kN = Context::kBlock < kBlockPixels ? 4 : kBlockPixels;
      const auto maskFor = [&]<Foreground Side>() {
        const loops::MaskTiles<T, kN, Side> mask{
            field, gray, result.mask, places.get(), result.hasContrast.get(), range.get()};
        context.forEach(mask.size(), mask);
      };
      foreground == Foreground::Bright ? maskFor.template operator()<Foreground::Bright>()
                                       : maskFor.template operator()<Foreground::Dark>();
    });
    emptyRange_ = range;
    return result;
  }

 private:
  /// In the back end's memory.
  std::shared_ptr<float> chosen(const LevelCounts* counts, PixelType type, Method method,
                                const std::shared_ptr<float>& report) {
    auto level = backend.template take<float>();
    if (method == Method::Otsu) {
      chooseOtsu(context, type, counts, level.get(), report.get());
    } else {
      const auto tables = backend.template take<loops::StepTables>();
      const loops::ChooseLevel choose{method,       type,        counts,
                                      tables.get(), level.get(), report.get()};
      inOneTeam(context, choose.work(), choose);
    }
    return level;
  }

  /// Each run of tiles clears it for the next, which spares that a loop before its first.
  std::shared_ptr<FiniteRange> emptyRange_;
};

}  // namespace limen

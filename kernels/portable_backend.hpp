#pragma once

#include <bit>
#include <numeric>

#include "kernels/backend.hpp"
#include "kernels/view/loops.hpp"

namespace limen {

/// The part of a back end that needs only a parallel loop, and so is written once.
///
/// `Loop::forEach(size, body)` calls `body(x, y)` in any order, and `Loop::kSpan` is how many
/// pixels of a row suit one call.
template <class Loop>
class PortableBackend : public Backend {
 public:
  Image halve(const Image& image, Reduction reduction) final {
    Image result =
        allocate({ceilDiv(image.width, 2), ceilDiv(image.height, 2)}, image.type, image.channels);
    const Size spans{ceilDiv(result.width, Loop::kSpan), result.height};
    if (image.channels == 3) {
      withPixelType(image.type, [&]<class T>(T) {
        loop_.forEach(spans, loops::Halve<T, 3>{image, result, reduction, Loop::kSpan});
      });
    } else {
      withStoredType(image.type, [&]<class T>(T) {
        loop_.forEach(spans, loops::Halve<T, 1>{image, result, reduction, Loop::kSpan});
      });
    }
    return result;
  }

  Image compose(const Scene& scene) final {
    Image frame = allocate(scene.size, PixelType::U8, sizeof(Colour));
    loop_.forEach(scene.size, loops::Fill{frame, scene.background});
    for (const Pane& pane : scene.panes) {
      if (pane.area.width <= 0 || pane.area.height <= 0) continue;
      loop_.forEach({ceilDiv(pane.area.width, Loop::kSpan), pane.area.height},
                    loops::Compose<Loop::kSpan>{pane, frame});
    }
    return frame;
  }

  std::vector<double> sample(const Reading& reading, const SampleGrid& grid) final {
    const std::size_t count = grid.size.pixels() * reading.image.channels;
    const auto values = take<double>(std::bit_ceil(count));
    loop_.forEach(grid.size, loops::Sample{reading, grid, values.get()});
    return read(values.get(), count);
  }

  Difference difference(const Reading& a, const Reading& b, Size size) final {
    const Size spans{ceilDiv(size.width, loops::Differ::kSpan), size.height};
    const auto counts = take<std::uint8_t>(spans.pixels());
    Image sizes = allocate(size, PixelType::F32);
    loop_.forEach(spans, loops::Differ{a, b, sizes, counts.get()});
    const std::vector<std::uint8_t> onHost = read(counts.get(), spans.pixels());
    return {std::move(sizes), std::accumulate(onHost.begin(), onHost.end(), std::uint64_t{0})};
  }

 protected:
  template <class... LoopArguments>
  PortableBackend(Memory memory, Pools pools, LoopArguments... arguments)
      : Backend(memory, std::move(pools)), loop_(arguments...) {}

  Loop& loop() { return loop_; }
  const Loop& loop() const { return loop_; }

 private:
  Loop loop_;
};

}  // namespace limen

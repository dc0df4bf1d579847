#include <numeric>
#include <vector>

#include "kernels/cpu/extremes.hpp"
#include "kernels/cpu/thresholds.hpp"
#include "kernels/cpu/tools.hpp"
#include "kernels/cpu/windows.hpp"
#include "kernels/portable_filters.hpp"

namespace limen::cpu {

template <class T>
void countTiles(Context context, T /*pixel*/, const ImageView& image, loops::EqualisingGrid grid,
                std::uint32_t* counts) {
  context.workers.forRanges(grid.tiles * grid.tiles, 1, [&](int first, int end) {
    // Neighbours are often equal, and need not wait for each other in different copies.
    constexpr int kCopies = 4;
    std::vector<std::array<std::uint32_t, kCopies>> copies;
    for (int tile = first; tile < end; ++tile) {
      copies.assign(grid.bins, {});
      const int left = tile % grid.tiles * grid.tile.width;
      const int right = left + grid.tile.width;
      const int inside = std::min(right, image.width);
      for (int row = 0; row < grid.tile.height; ++row) {
        const T* pixels =
            image.row<T>(reflect(tile / grid.tiles * grid.tile.height + row, image.height));
        int x = left;
        for (; x + kCopies <= inside; x += kCopies) {
          for (int copy = 0; copy < kCopies; ++copy) ++copies[pixels[x + copy]][copy];
        }
        for (; x < right; ++x) ++copies[pixels[reflect(x, image.width)]][0];
      }
      for (int bin = 0; bin < grid.bins; ++bin)
        counts[tile * grid.bins + bin] =
            std::accumulate(copies[bin].begin(), copies[bin].end(), 0U);
    }
  });
}

std::unique_ptr<Filters> makeFilters(Backend& backend, Context context) {
  return std::make_unique<PortableFilters<Context>>(backend, context);
}

}  // namespace limen::cpu

#include "kernels/cpu/workers.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

namespace limen::cpu {

Workers::Workers(int threads)
    : threads_(threads > 0 ? threads : tbb::info::default_concurrency()),
      arena_(std::min(threads_, tbb::info::default_concurrency())) {}

int Workers::stripCount(Size size) const {
  constexpr std::int64_t kLeastPixels = 1 << 15;
  const std::int64_t worthwhile = std::min<std::int64_t>(size.pixels() / kLeastPixels, size.height);
  return static_cast<int>(std::clamp<std::int64_t>(worthwhile, 1, threads()));
}

Strip Workers::strip(Size size, int index) const {
  const auto rowOf = [&](std::int64_t strip) {
    return static_cast<int>(size.height * strip / stripCount(size));
  };
  return {index, rowOf(index), rowOf(index + 1)};
}

void Workers::forStrips(Size size, const std::function<void(Strip)>& body) {
  const int count = stripCount(size);
  const auto run = [&](int index) { body(strip(size, index)); };
  if (count == 1) return run(0);
  // A static partition hands a strip to the same thread each time, whose cache still holds it.
  arena_.execute([&] { tbb::parallel_for(0, count, run, tbb::static_partitioner()); });
}

void Workers::forRanges(int count, int grain, const std::function<void(int, int)>& body) {
  if (count <= grain || threads() == 1) return body(0, count);
  arena_.execute([&] {
    tbb::parallel_for(
        tbb::blocked_range<int>(0, count, grain),
        [&](const tbb::blocked_range<int>& range) { body(range.begin(), range.end()); });
  });
}

}  // namespace limen::cpu

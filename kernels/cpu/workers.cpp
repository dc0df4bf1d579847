#include "kernels/cpu/workers.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <vector>

namespace limen::cpu {

void Stretch::reset(int from, int end) {
  first = from;
  rows_ = {from, end};
}

bool Stretch::claim(int y) {
  Rows rows = rows_;
  while (y < rows.end && !rows_.compare_exchange_weak(rows, {y + 1, rows.end})) {
  }
  return y < rows.end;
}

int Stretch::unclaimed() const {
  const Rows rows = rows_;
  return rows.end - rows.next;
}

bool Stretch::giveHalfTo(Stretch& idle) {
  // Starting costs about as much as this many rows.
  constexpr int kStartUp = 6;
  for (Rows rows = rows_; rows.end - rows.next >= 2 * kStartUp;) {
    const int middle = rows.next + (rows.end - rows.next + kStartUp) / 2;
    if (!rows_.compare_exchange_weak(rows, {rows.next, middle})) continue;
    idle.reset(middle, rows.end);
    return true;
  }
  return false;
}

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

void Workers::forStretches(Size size, const std::function<void(Stretch&)>& body) {
  std::vector<Stretch> stretches(stripCount(size));
  for (int index = 0; index < stripCount(size); ++index)
    stretches[index].reset(strip(size, index).first, strip(size, index).end);
  forStrips(size, [&](Strip own) {
    do {
      body(stretches[own.index]);
    } while (std::ranges::max_element(stretches, {}, &Stretch::unclaimed)
                 ->giveHalfTo(stretches[own.index]));
  });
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

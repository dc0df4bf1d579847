#include "kernels/cpu/flood.hpp"

#include <atomic>
#include <vector>

#include "kernels/cpu/components.hpp"
#include "kernels/cpu/rows.hpp"

namespace limen::cpu {
namespace {

Word widen(Word bits) { return bits | bits << 1 | bits >> 1; }

/// Extends `seeds` to the whole runs of `open` that hold them.
Word fillRuns(Word seeds, Word open) {
  seeds |= open & ~(open + seeds);
  for (int shift = 1; shift < kBlockPixels && (seeds >> 1 & open & ~seeds) != 0; shift *= 2) {
    seeds |= seeds >> shift & open;
    open &= open >> shift;
  }
  return seeds;
}

/// Follows chains word by word. That is quickest for a few, but it is slow per step and cannot be
/// shared among threads, so it stops after one step for every `wordsPerStep` words.
class Follower {
 public:
  Follower(const BitPlane& candidates, const BitPlane& edges, int first, int end, int wordsPerStep)
      : candidates_(candidates),
        edges_(edges),
        first_(first),
        end_(end),
        stepsLeft_(std::int64_t{end - first} * edges.words() / wordsPerStep + 64) {}

  bool gaveUp() const { return stepsLeft_ < 0; }
  /// Whether it added to its first or last row, from where a chain might go on.
  bool reachedItsBounds() const { return reachedItsBounds_; }

  /// Follows every chain that leaves the edges of row y, except from those in `settled`.
  void followFrom(int y, const Word* settled) {
    for (int word = 0; word < edges_.words() && !gaveUp(); ++word) {
      const Word bits = edges_.row(y)[word] & ~settled[word];
      if (bits == 0) continue;
      pending_.push_back({y, word, bits});
      while (!pending_.empty() && !gaveUp()) {
        const Fresh fresh = pending_.back();
        pending_.pop_back();
        spreadFrom(fresh);
      }
    }
  }

 private:
  struct Fresh {
    int y;
    int word;
    Word bits;
  };

  void spreadFrom(Fresh fresh) {
    const Word wide = widen(fresh.bits);
    for (int y = std::max(fresh.y - 1, first_); y < std::min(fresh.y + 2, end_); ++y) {
      reach(y, fresh.word, wide);
      // The margins hold no candidates, so these need no bounds.
      if ((fresh.bits & 1) != 0) reach(y, fresh.word - 1, Word{1} << 63);
      if ((fresh.bits >> 63) != 0) reach(y, fresh.word + 1, 1);
    }
  }

  void reach(int y, int word, Word bits) {
    Word& known = edges_.row(y)[word];
    const Word open = candidates_.row(y)[word] & ~known;
    if ((bits & open) == 0) return;
    const Word added = fillRuns(bits & open, open);
    known |= added;
    --stepsLeft_;
    reachedItsBounds_ = reachedItsBounds_ || y == first_ || y == end_ - 1;
    pending_.push_back({y, word, added});
  }

  const BitPlane& candidates_;
  const BitPlane& edges_;
  int first_;
  int end_;
  std::int64_t stepsLeft_;
  bool reachedItsBounds_ = false;
  std::vector<Fresh> pending_;
};

/// Follows chains across the seams between strips. False if it gave up on very long ones.
bool floodSeams(Context context, Size size, const BitPlane& candidates, const BitPlane& edges) {
  const int strips = context.workers.stripCount(size);
  const auto middleOf = [&](int index) {
    const Strip strip = context.workers.strip(size, index);
    return (strip.first + strip.end) / 2;
  };
  const Word* none = edges.row(-1);
  std::atomic<bool> complete = true;
  // Each seam has the rows from the middle of one strip to the middle of the next to itself.
  std::vector<std::atomic<bool>> unfinished(strips);
  context.workers.forRanges(strips - 1, 1, [&](int first, int end) {
    for (int upper = first; upper < end; ++upper) {
      const int seam = context.workers.strip(size, upper).end;
      Follower follower(candidates, edges, middleOf(upper), middleOf(upper + 1), 8);
      follower.followFrom(seam - 1, none);
      // A strip of one row leaves the row below the seam to the last step.
      if (seam < middleOf(upper + 1)) follower.followFrom(seam, none);
      unfinished[upper] = follower.reachedItsBounds() || seam >= middleOf(upper + 1);
      if (follower.gaveUp()) complete = false;
    }
  });
  Follower follower(candidates, edges, 0, size.height, 32);
  for (int upper = 0; upper + 1 < strips && complete; ++upper) {
    if (!unfinished[upper]) continue;
    for (const int y : {middleOf(upper), middleOf(upper + 1) - 1, middleOf(upper + 1)})
      follower.followFrom(y, none);
  }
  return complete && !follower.gaveUp();
}

/// Keeps every component of the candidates that holds an edge pixel, however long it is.
void floodByComponents(Context context, Size size, const BitPlane& candidates,
                       const BitPlane& edges) {
  const Components components(context, size, candidates, Connectivity::Eight);
  const auto bottomOf = [&](const Band& band) {
    return band.bottom == candidates.row(-1) ? band.y : band.y + 1;
  };
  std::vector<std::atomic<bool>> kept(components.count());
  context.workers.forStrips(size, [&](Strip strip) {
    const auto componentOf = components.componentsOf(strip);
    components.forBands(strip, [&](const Band& band, std::span<std::int32_t> pieces) {
      const Band known{edges.row(band.y), edges.row(bottomOf(band)), band.words, band.y};
      band.forEachRun([&](int word, Word columns, int run) {
        if ((known.any(word) & columns) == 0) return;
        std::atomic<bool>& flag = kept[componentOf[pieces[run]]];
        if (!flag.load(std::memory_order_relaxed)) flag.store(true, std::memory_order_relaxed);
      });
    });
  });
  context.workers.forStrips(size, [&](Strip strip) {
    const auto componentOf = components.componentsOf(strip);
    components.forBands(strip, [&](const Band& band, std::span<std::int32_t> pieces) {
      Word* top = edges.row(band.y);
      Word* bottom = edges.row(bottomOf(band));
      std::copy_n(band.bottom, band.words, bottom);
      std::copy_n(band.top, band.words, top);
      band.forEachRun([&](int word, Word columns, int run) {
        if (kept[componentOf[pieces[run]]].load(std::memory_order_relaxed)) return;
        top[word] &= ~columns;
        bottom[word] &= ~columns;
      });
    });
  });
}

/// False if it gave up on very long chains.
bool floodWithin(Strip strip, const BitPlane& candidates, const BitPlane& edges) {
  const auto spread = simdRows().bits.spread;
  const auto rowOrZeros = [&](int y) {
    return edges.row(y >= strip.first && y < strip.end ? y : -1);
  };
  const auto spreadTo = [&](int y) {
    return spread(rowOrZeros(y - 1), rowOrZeros(y + 1), candidates.row(y), edges.words(),
                  edges.row(y));
  };
  // Vector sweeps down and up settle most chains of a photo without a branch.
  for (int y = strip.first; y < strip.end; ++y) spreadTo(y);
  for (int y = strip.end - 1; y >= strip.first; --y) spreadTo(y);

  // After one more, only what that sweep adds can lead any further.
  Follower follower(candidates, edges, strip.first, strip.end, 16);
  std::vector<Word> before(edges.words());
  for (int y = strip.first; y < strip.end; ++y) {
    std::copy_n(edges.row(y), edges.words(), before.begin());
    if (spreadTo(y)) follower.followFrom(y, before.data());
  }
  return !follower.gaveUp();
}

}  // namespace

void flood(Context context, Size size, const BitPlane& candidates, const BitPlane& edges) {
  std::atomic<bool> complete = true;
  context.workers.forStrips(size, [&](Strip strip) {
    if (!floodWithin(strip, candidates, edges)) complete = false;
  });
  if (!complete || !floodSeams(context, size, candidates, edges))
    floodByComponents(context, size, candidates, edges);
}

}  // namespace limen::cpu

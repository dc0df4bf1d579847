#include "kernels/cpu/labels.hpp"

#include <bit>
#include <span>
#include <vector>

#include "kernels/cpu/row_ring.hpp"

namespace limen::cpu {
namespace {

struct Run {
  std::int32_t first;
  std::int32_t end;
  std::int32_t piece;
};

/// Union-find in which the lowest number, and so the first in raster order, is the root.
class Forest {
 public:
  std::int32_t size() const { return static_cast<std::int32_t>(parents_.size()); }
  std::int32_t add() { return parents_.emplace_back(size()); }

  std::int32_t rootOf(std::int32_t node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::int32_t unite(std::int32_t a, std::int32_t b) {
    a = rootOf(a);
    b = rootOf(b);
    return parents_[a] = parents_[b] = std::min(a, b);
  }

  void append(const Forest& other) {
    const std::int32_t offset = size();
    for (const std::int32_t parent : other.parents_) parents_.push_back(parent + offset);
  }

  /// For each node, its tree's number from 1 in the order of the roots.
  std::vector<std::int32_t> number(std::int32_t& count) && {
    for (std::int32_t node = 0; node < size(); ++node) {
      parents_[node] = parents_[node] == node ? ++count : parents_[parents_[node]];
    }
    return std::move(parents_);
  }

 private:
  std::vector<std::int32_t> parents_;
};

/// A strip's runs, grouped into pieces that are known to be connected.
struct StripRuns {
  std::vector<Run> runs;
  std::vector<std::size_t> rowStarts{0};
  std::vector<ObjectStats> pieces;
  Forest forest;
  std::int32_t firstPiece = 0;  ///< In the whole image's forest.

  std::span<Run> row(int index) { return {runs.data() + rowStarts[index], runs.data() + rowStarts[index + 1]}; }
};

void appendRuns(const std::uint64_t* bits, int width, std::vector<Run>& runs) {
  std::uint64_t carry = 0;
  std::int32_t first = 0;
  for (int block = 0; block < width; block += kBlockPixels, ++bits) {
    for (std::uint64_t changes = *bits ^ (*bits << 1 | carry); changes != 0; changes &= changes - 1) {
      const int x = block + std::countr_zero(changes);
      if (carry != 0) runs.push_back({first, x, 0});
      first = x;
      carry ^= 1;
    }
  }
  if (carry != 0) runs.push_back({first, width, 0});
}

/// Calls `visit(run, first, end)` with each run of a row and the range of runs above that touch it.
template <class Visit>
void forTouchingRuns(std::span<const Run> above, std::span<Run> row, int reach, Visit visit) {
  auto first = above.begin();
  for (Run& run : row) {
    while (first != above.end() && first->end + reach <= run.first) ++first;
    auto end = first;
    while (end != above.end() && end->first < run.end + reach) ++end;
    visit(run, std::span<const Run>(first, end));
  }
}

StripRuns scan(BufferPool& pool, const ImageView& mask, Strip strip, int reach) {
  const auto fromBytes = simdRows().bits.fromBytes;
  const RowRing<std::uint64_t> bits(pool, 1, mask.paddedWidth() / kBlockPixels);
  StripRuns found;
  for (int y = strip.first; y < strip.end; ++y) {
    const int index = y - strip.first;
    fromBytes(mask.row<std::uint8_t>(y), mask.width, bits[0]);
    appendRuns(bits[0], mask.width, found.runs);
    found.rowStarts.push_back(found.runs.size());
    const std::span<const Run> above = index == 0 ? std::span<Run>() : found.row(index - 1);
    forTouchingRuns(above, found.row(index), reach, [&](Run& run, std::span<const Run> touching) {
      if (touching.empty()) {
        run.piece = found.forest.add();
        found.pieces.emplace_back();
      } else {
        run.piece = touching.front().piece;
        for (const Run& other : touching.subspan(1)) run.piece = found.forest.unite(run.piece, other.piece);
      }
      found.pieces[run.piece].merge(ObjectStats::ofRun(run.first, run.end, y));
    });
  }
  return found;
}

Forest joinStrips(std::vector<StripRuns>& strips, int reach) {
  Forest forest;
  StripRuns* upper = nullptr;
  for (StripRuns& strip : strips) {
    strip.firstPiece = forest.size();
    forest.append(strip.forest);
    if (upper != nullptr) {
      const int lastRow = static_cast<int>(upper->rowStarts.size()) - 2;
      forTouchingRuns(upper->row(lastRow), strip.row(0), reach, [&](Run& run, std::span<const Run> touching) {
        for (const Run& other : touching) forest.unite(strip.firstPiece + run.piece, upper->firstPiece + other.piece);
      });
    }
    upper = &strip;
  }
  return forest;
}

}  // namespace

void label(Context context, const ImageView& mask, Connectivity connectivity, Objects& objects) {
  const int reach = connectivity == Connectivity::Eight ? 1 : 0;
  std::vector<StripRuns> strips(context.workers.stripCount(mask.size()));
  context.workers.forStrips(mask.size(), [&](Strip strip) { strips[strip.index] = scan(context.pool, mask, strip, reach); });

  std::int32_t count = 0;
  const std::vector<std::int32_t> labelOfPiece = joinStrips(strips, reach).number(count);
  objects.count = count;
  objects.stats = context.pool.take(std::bit_ceil(count * sizeof(ObjectStats)));
  auto* table = static_cast<ObjectStats*>(objects.stats.get());
  std::uninitialized_default_construct_n(table, count);
  const std::int32_t* label = labelOfPiece.data();
  for (const StripRuns& strip : strips) {
    for (const ObjectStats& piece : strip.pieces) table[*label++ - 1].merge(piece);
  }

  context.workers.forStrips(mask.size(), [&](Strip strip) {
    StripRuns& found = strips[strip.index];
    for (int y = strip.first; y < strip.end; ++y) {
      auto* out = objects.labels.row<std::int32_t>(y);
      std::fill_n(out, mask.width, 0);
      for (const Run& run : found.row(y - strip.first)) std::fill(out + run.first, out + run.end, labelOfPiece[found.firstPiece + run.piece]);
    }
  });
}

}  // namespace limen::cpu

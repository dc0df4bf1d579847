#include "kernels/cpu/components.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "kernels/cpu/row_ring.hpp"

namespace limen::cpu {
namespace {

/// Union-find in which a parent is lower than its child.
class Forest {
 public:
  explicit Forest(std::span<std::int32_t> parents) : parents_(parents) {
    std::ranges::iota(parents, 0);
  }

  void unite(std::int32_t a, std::int32_t b) {
    a = rootOf(a);
    b = rootOf(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  /// Replaces each parent with its tree's number, and returns how many trees there are.
  std::int32_t number() {
    std::int32_t count = 0;
    for (std::size_t node = 0; node < parents_.size(); ++node) {
      const std::size_t parent = parents_[node];
      parents_[node] = count;
      parents_[node] = parents_[parent];
      count += parent == node ? 1 : 0;
    }
    return count;
  }

 private:
  std::int32_t rootOf(std::int32_t node) {
    // One step is usually enough, and taking it unasked saves a branch.
    node = parents_[node];
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  std::span<std::int32_t> parents_;
};

}  // namespace

Components::Components(Context context, Size size, const BitPlane& plane, Connectivity connectivity)
    : plane_(plane),
      rows_(connectivity == Connectivity::Eight ? 2 : 1),
      parts_(context.workers.stripCount(size)) {
  context.workers.forStrips(size, [&](Strip strip) { joinWithin(context.pool, strip); });
  joinSeams(context, size);
}

std::span<const std::int32_t> Components::componentsOf(Strip strip) const {
  return std::span(componentOfPiece_)
      .subspan(parts_[strip.index].firstPiece, parts_[strip.index].pieceCount);
}

Band Components::bandOf(Strip strip, int index) const {
  const int y = strip.first + index * rows_;
  return {plane_.row(y), plane_.row(rows_ == 2 && y + 1 < strip.end ? y + 1 : -1), plane_.words(),
          y};
}

Components::Contact* Components::findContacts(const Band& upper, const Band& lower,
                                              Contact* out) const {
  const Word* above = plane_.row(lower.y - 1);
  const Word diagonals = rows_ == 2 ? ~Word{0} : 0;
  Contact before{-1, -1};
  for (int word = 0; word < lower.words; ++word) {
    const Word own = lower.top[word];
    const Word ownLeft = own << 1 | lower.top[word - 1] >> 63;
    const Word aboveLeft = above[word] << 1 | above[word - 1] >> 63;
    const Word lowerStarts = lower.starts(word);
    const Word upperStarts = upper.starts(word);
    Word marks = contactMarks(own, ownLeft, above[word], aboveLeft, diagonals);
    // Until either band starts a run, marks repeat one pair. A carry finds the first of each.
    const Word starts = lowerStarts | upperStarts | 1;
    for (marks &= starts | (~marks + starts); marks != 0; marks &= marks - 1) {
      const Word upToMark = marks ^ (marks - 1);
      *out++ = {before.lower + std::popcount(lowerStarts & upToMark),
                before.upper + std::popcount(upperStarts & upToMark)};
    }
    before = {before.lower + std::popcount(lowerStarts), before.upper + std::popcount(upperStarts)};
  }
  return out;
}

void Components::joinWithin(BufferPool& pool, Strip strip) {
  Part& part = parts_[strip.index];
  const int bands = ceilDiv(strip.end - strip.first, rows_);
  part.firstRuns.resize(bands + 1);
  for (int band = 0; band < bands; ++band)
    part.firstRuns[band + 1] = part.firstRuns[band] + bandOf(strip, band).runCount();
  const std::size_t runs = part.firstRuns.back();
  part.storage =
      pool.take(std::bit_ceil((runs + std::size_t{2} * Part::kMargin) * sizeof(std::int32_t)));
  std::int32_t* parents = part.pieces();
  Forest forest({parents, runs});

  const RowRing<Contact> scratch(pool, 1, plane_.words() * kBlockPixels);
  for (int band = 1; band < bands; ++band) {
    const Contact* end = findContacts(bandOf(strip, band - 1), bandOf(strip, band), scratch[0]);
    const std::int32_t* upper = parents + part.firstRuns[band - 1];
    std::int32_t* lower = parents + part.firstRuns[band];
    // A run simply takes the tree of one above. Without a branch, this also lists the pairs of
    // different trees that one run touches.
    Contact* pairs = scratch[0];
    Contact previous{-1, -1};
    for (const Contact* contact = scratch[0]; contact != end; ++contact) {
      const Contact current{contact->lower, parents[upper[contact->upper]]};
      lower[current.lower] = current.upper;
      *pairs = {current.upper, previous.upper};
      pairs += static_cast<int>(current.lower == previous.lower) &
               static_cast<int>(current.upper != previous.upper);
      previous = current;
    }
    for (const Contact* pair = scratch[0]; pair != pairs; ++pair)
      forest.unite(pair->lower, pair->upper);
  }
  part.pieceCount = forest.number();
}

void Components::joinSeams(Context context, Size size) {
  std::int32_t pieces = 0;
  for (Part& part : parts_) part.firstPiece = std::exchange(pieces, pieces + part.pieceCount);
  componentOfPiece_.resize(pieces);
  Forest forest(componentOfPiece_);
  const RowRing<Contact> scratch(context.pool, 1, plane_.words() * kBlockPixels);
  for (int index = 1; index < std::ssize(parts_); ++index) {
    const Part& upper = parts_[index - 1];
    const Part& lower = parts_[index];
    const int lastBand = static_cast<int>(upper.firstRuns.size()) - 2;
    const Contact* end = findContacts(bandOf(context.workers.strip(size, index - 1), lastBand),
                                      bandOf(context.workers.strip(size, index), 0), scratch[0]);
    for (const Contact* contact = scratch[0]; contact != end; ++contact) {
      forest.unite(lower.firstPiece + lower.pieces()[contact->lower],
                   upper.firstPiece + upper.pieces()[upper.firstRuns[lastBand] + contact->upper]);
    }
  }
  count_ = forest.number();
}

}  // namespace limen::cpu

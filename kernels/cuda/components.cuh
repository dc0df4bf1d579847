#pragma once

#include "kernels/cuda/bit_plane.cuh"
#include "kernels/cuda/stream.cuh"

// Connected components of a bit plane, for hysteresis and for labelling.
//
// A cell is one word of a band of rows, and its runs of set bits are the nodes of a union-find
// forest. Each tile of cells is joined in shared memory, then the tiles along their borders, so the
// work does not depend on how long a component is. A root is the lowest node of its tree, and nodes
// are numbered in raster order. Node 0 belongs to no cell: hysteresis joins strong runs to it.

namespace limen::cuda {

using Node = std::uint32_t;

constexpr int kRunsPerCell = kWordBits / 2;
constexpr int kTileWords = 8;
constexpr int kTileBands = 32;
constexpr int kTileCells = kTileWords * kTileBands;

__device__ __forceinline__ std::uint32_t runStarts(std::uint32_t bits) { return bits & ~(bits << 1); }
__device__ __forceinline__ int runCount(std::uint32_t bits) { return __popc(runStarts(bits)); }
/// The number of the run that holds `bit`, or else of the last run before it.
__device__ __forceinline__ int runAt(std::uint32_t bits, int bit) { return __popc(runStarts(bits) << (31 - bit)) - 1; }

/// Calls `visit(number, bits)` for each run of a word.
template <class Visit>
__device__ __forceinline__ void forEachRun(std::uint32_t bits, Visit visit) {
  for (int run = 0; bits != 0; ++run) {
    const std::uint32_t rest = bits & (bits + (bits & -bits));
    visit(run, bits ^ rest);
    bits = rest;
  }
}

__device__ __forceinline__ Node nodeOf(std::uint32_t cell, int run) { return (cell + 1) * kRunsPerCell + run; }
__device__ __forceinline__ std::uint32_t cellOf(Node node) { return node / kRunsPerCell - 1; }

/// Lock-free union-find. All cells' first runs are stored together, then their second runs, and so
/// on, which keeps the few that exist close together.
template <class Index>
struct Forest {
  Node* parents;
  Index cells;

  static constexpr std::size_t nodesFor(std::size_t cells) { return (cells + 1) * kRunsPerCell; }

  __device__ __forceinline__ volatile Node& parent(Node node) const {
    return parents[node % kRunsPerCell * (cells + 1) + node / kRunsPerCell];
  }

  __device__ __forceinline__ Node rootOf(Node node) const {
    Node above = node == 0 ? 0 : parent(node);
    while (above != node && above != 0) {
      const Node next = parent(above);
      // Only a root is ever given a new tree, so this shortcut cannot undo another thread's work.
      if (next != above) parent(node) = next;
      node = above;
      above = next;
    }
    return above;
  }

  __device__ __forceinline__ void unite(Node a, Node b) const {
    a = rootOf(a);
    b = rootOf(b);
    while (a != b) {
      const Node high = max(a, b);
      b = min(a, b);
      a = atomicCAS(const_cast<Node*>(&parent(high)), high, b);
      if (a == high) break;
    }
  }
};

/// A bit plane in bands of `Rows` rows. With diagonal neighbours, pixels in adjacent columns of two
/// rows always touch, so bands of two give the same components with half the nodes.
template <int Rows>
struct Bands {
  struct Cell {
    std::uint32_t top;
    std::uint32_t bottom;

    __device__ std::uint32_t any() const { return top | bottom; }
  };

  BitPlane bits;
  bool diagonals;

  LIMEN_HD int count() const { return ceilDiv(bits.height, Rows); }
  LIMEN_HD std::uint32_t cells() const { return static_cast<std::uint32_t>(count()) * bits.words; }
  LIMEN_HD int tilesAcross() const { return ceilDiv(bits.words, kTileWords); }
  LIMEN_HD int tilesDown() const { return ceilDiv(count(), kTileBands); }
  __device__ std::uint32_t index(int word, int band) const { return static_cast<std::uint32_t>(band) * bits.words + word; }

  __device__ __forceinline__ Cell at(int word, int band) const {
    if (word >= bits.words) return {};
    return {bits.at(word, band * Rows), bits.at(word, band * Rows + Rows - 1)};
  }

  /// Unites a cell's runs with those they touch to the left, above, and across the corner between.
  /// The cell is number `index` in a forest that is `across` cells wide.
  template <class Index>
  __device__ __forceinline__ void link(int word, int band, bool left, bool up, bool corner, Forest<Index> forest,
                                       std::uint32_t index, std::uint32_t across) const {
    corner = corner && diagonals;
    const Cell own = at(word, band);
    const Cell before = left || corner ? at(word - 1, band) : Cell{};
    const Cell above = up || corner ? at(word, band - 1) : Cell{};
    const Cell aboveBefore = corner ? at(word - 1, band - 1) : Cell{};
    const auto lastRun = [](std::uint32_t cell, Cell bits) { return nodeOf(cell, runCount(bits.any()) - 1); };

    if (up) {
      const std::uint32_t upper = above.bottom;
      std::uint32_t contacts = runStarts(own.top & upper);
      // A diagonal contact is marked at its right-hand pixel, where one row starts as the other ends.
      if (diagonals) contacts |= (own.top ^ upper) & (own.top ^ upper) << 1 & (own.top ^ own.top << 1);
      for (; contacts != 0; contacts &= contacts - 1) {
        const int bit = lowestBit(contacts);
        forest.unite(nodeOf(index, runAt(own.any(), bit)), nodeOf(index - across, runAt(above.any(), bit)));
      }
    }
    if (left && (own.any() & before.any() >> 31) != 0) forest.unite(nodeOf(index, 0), lastRun(index - 1, before));
    if (corner && ((own.top & above.bottom & 1) | (before.top & aboveBefore.bottom) >> 31) == 0) {
      if ((own.top & aboveBefore.bottom >> 31) != 0) forest.unite(nodeOf(index, 0), lastRun(index - across - 1, aboveBefore));
      if ((above.bottom & before.top >> 31) != 0) forest.unite(nodeOf(index - across, 0), lastRun(index - 1, before));
    }
  }
};

/// Counters that the kernels after the joins use. The first join clears them.
struct Totals {
  std::uint64_t count;
  unsigned arrivals;
};

/// The cell of a tile that a thread of its block looks after.
struct TileCell {
  int firstWord;
  int firstBand;

  __device__ explicit TileCell(int tilesAcross)
      : firstWord(blockIdx.x % tilesAcross * kTileWords), firstBand(blockIdx.x / tilesAcross * kTileBands) {}
  __device__ int word(int cell = threadIdx.x) const { return firstWord + cell % kTileWords; }
  __device__ int band(int cell = threadIdx.x) const { return firstBand + cell / kTileWords; }
};

/// Runs that hold a bit of `seeds`, if there are any, join node 0.
template <int Rows>
__global__ void __launch_bounds__(kTileCells) joinTiles(Bands<Rows> bands, BitPlane seeds, Forest<std::size_t> forest, Totals* totals) {
  __shared__ Node parents[Forest<int>::nodesFor(kTileCells)];
  const Forest<int> local{parents, kTileCells};
  const TileCell tile(bands.tilesAcross());
  awaitEarlierKernels();
  if (threadInGrid() == 0) *totals = {};

  const std::uint32_t bits = bands.at(tile.word(), tile.band()).any();
  const std::uint32_t seeded = seeds.data == nullptr ? 0 : Bands<Rows>{seeds, true}.at(tile.word(), tile.band()).any();
  forEachRun(bits, [&](int run, std::uint32_t runBits) {
    const Node node = nodeOf(threadIdx.x, run);
    local.parent(node) = (runBits & seeded) != 0 ? 0 : node;
  });
  __syncthreads();
  const bool left = threadIdx.x % kTileWords != 0;
  const bool up = threadIdx.x >= kTileWords;
  bands.link(tile.word(), tile.band(), left, up, left && up, local, threadIdx.x, kTileWords);
  __syncthreads();
  for (int run = 0; run < runCount(bits); ++run) {
    const Node root = local.rootOf(nodeOf(threadIdx.x, run));
    const int cell = cellOf(root);
    const_cast<Node&>(forest.parent(nodeOf(bands.index(tile.word(), tile.band()), run))) =
        root == 0 ? 0 : nodeOf(bands.index(tile.word(cell), tile.band(cell)), root % kRunsPerCell);
  }
}

/// One thread for each cell along the top of a tile, then one for each down its left side.
template <int Rows>
__global__ void __launch_bounds__(kLoopThreads) joinBorders(Bands<Rows> bands, Forest<std::size_t> forest) {
  awaitEarlierKernels();
  const unsigned thread = threadInGrid();
  const unsigned words = bands.bits.words;
  const unsigned alongTops = words * (bands.tilesDown() - 1);
  const bool top = thread < alongTops;
  const int word = top ? thread % words : ((thread - alongTops) / bands.count() + 1) * kTileWords;
  const int band = top ? (thread / words + 1) * kTileBands : (thread - alongTops) % bands.count();
  if (word >= bands.bits.words) return;
  bands.link(word, band, !top, top, word > 0 && band > 0, forest, bands.index(word, band), words);
}

/// The forest of a plane's components.
template <int Rows>
class Components {
 public:
  Components(Context context, Bands<Rows> bands, BitPlane seeds)
      : cells_(bands.cells()), parents_(context.take<Node>(Forest<std::size_t>::nodesFor(cells_))), totals_(context.take<Totals>()) {
    context.stream.launch(joinTiles<Rows>, {std::int64_t{bands.tilesAcross()} * bands.tilesDown(), kTileCells}, bands, seeds, forest(), totals());
    const std::int64_t borderCells = std::int64_t{bands.bits.words} * (bands.tilesDown() - 1) + std::int64_t{bands.count()} * (bands.tilesAcross() - 1);
    constexpr int kThreads = 64;
    if (borderCells > 0) context.stream.launch(joinBorders<Rows>, {ceilDiv<std::int64_t>(borderCells, kThreads), kThreads}, bands, forest());
  }

  Forest<std::size_t> forest() const { return {parents_.get(), cells_}; }
  Totals* totals() const { return totals_.get(); }

 private:
  std::size_t cells_;
  std::shared_ptr<Node> parents_;
  std::shared_ptr<Totals> totals_;
};

}  // namespace limen::cuda

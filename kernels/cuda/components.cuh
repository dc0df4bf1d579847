#pragma once

#include <cub/block/block_scan.cuh>

#include "kernels/cuda/forest.cuh"
#include "kernels/cuda/stream.cuh"
#include "kernels/rules/objects.hpp"

// Connected components of a bit plane, for hysteresis and for labelling.
//
// A cell is one word of a band of rows, and its runs of set bits are the nodes of a union-find
// forest. Each tile of cells is joined in shared memory, then the tiles along their borders, so the
// work hardly depends on how long a component is.

namespace limen::cuda {

constexpr int kTileWords = 8;
constexpr int kTileBands = 32;
constexpr int kTileCells = kTileWords * kTileBands;

struct Cell {
  std::uint32_t top = 0;
  std::uint32_t bottom = 0;

  __device__ std::uint32_t any() const { return top | bottom; }
};

/// A cell and the three before it in raster order that can touch it or each other.
struct Neighbourhood {
  Cell own, left, above, aboveLeft;
  bool diagonals;

  __device__ std::uint32_t contacts() const {
    return contactMarks(own.top, own.top << 1, above.bottom, above.bottom << 1,
                        diagonals ? ~0U : 0);
  }

  /// `nodeAt(dx, dy, run)` names a run of the cell at that offset.
  template <class Nodes, class NodeAt>
  __device__ __forceinline__ void uniteAtContact(std::uint32_t contact, const Nodes& forest,
                                                 NodeAt nodeAt) const {
    unite(forest, nodeAt(0, 0, runAt(own.any(), contact)),
          nodeAt(0, -1, runAt(above.any(), contact)));
  }

  /// Unites what touches across the cell's left side, if `sideways`, and across its corner.
  /// Links that others imply are left out.
  template <class Nodes, class NodeAt>
  __device__ __forceinline__ void uniteAtSide(bool sideways, const Nodes& forest,
                                              NodeAt nodeAt) const {
    const bool ownColumn = (own.top & above.bottom & 1) != 0;
    const bool leftColumn = (left.top & aboveLeft.bottom) >> 31 != 0;
    const Node lastOfLeft = nodeAt(-1, 0, runCount(left.any()) - 1);
    if (sideways && (own.any() & left.any() >> 31) != 0 && !(ownColumn && leftColumn))
      unite(forest, nodeAt(0, 0, 0), lastOfLeft);
    if (!diagonals || ownColumn || leftColumn) return;
    if ((own.top & aboveLeft.bottom >> 31) != 0) {
      unite(forest, nodeAt(0, 0, 0), nodeAt(-1, -1, runCount(aboveLeft.any()) - 1));
    } else if ((above.bottom & left.top >> 31) != 0) {
      unite(forest, nodeAt(0, -1, 0), lastOfLeft);
    }
  }
};

/// A bit plane in bands of `Rows` rows. With diagonal neighbours, pixels in adjacent columns of two
/// rows always touch, so bands of two give the same components with half the nodes.
template <int Rows>
struct Bands {
  BitPlane bits;
  bool diagonals;

  LIMEN_HD int count() const { return ceilDiv(bits.height, Rows); }
  LIMEN_HD std::uint32_t cells() const { return static_cast<std::uint32_t>(count()) * bits.words; }
  LIMEN_HD int tilesAcross() const { return ceilDiv(bits.words, kTileWords); }
  LIMEN_HD int tilesDown() const { return ceilDiv(count(), kTileBands); }
  __device__ std::uint32_t index(int word, int band) const {
    return static_cast<std::uint32_t>(band) * bits.words + word;
  }

  __device__ __forceinline__ Cell at(int word, int band) const {
    if (word >= bits.words) return {};
    return {bits.at(word, band * Rows), bits.at(word, band * Rows + Rows - 1)};
  }

  /// Cells that are not to be looked at come out empty.
  __device__ __forceinline__ Neighbourhood around(int word, int band, bool lookLeft,
                                                  bool lookUp) const {
    return {at(word, band), lookLeft ? at(word - 1, band) : Cell{},
            lookUp ? at(word, band - 1) : Cell{},
            lookLeft && lookUp ? at(word - 1, band - 1) : Cell{}, diagonals};
  }
};

/// Counters for the kernels after the joins. The first join clears them.
struct Totals {
  std::uint64_t count;
  unsigned arrivals;
};

/// The tile of a block, in which each thread looks after one cell.
struct Tile {
  int firstWord;
  int firstBand;

  __device__ explicit Tile(int tilesAcross)
      : firstWord(blockIdx.x % tilesAcross * kTileWords),
        firstBand(blockIdx.x / tilesAcross * kTileBands) {}
  __device__ int word(unsigned cell = threadIdx.x) const { return firstWord + cell % kTileWords; }
  __device__ int band(unsigned cell = threadIdx.x) const { return firstBand + cell / kTileWords; }
};

/// Those of a cell's pixels that touch a pixel of `seeds`.
template <int Rows>
__device__ __forceinline__ std::uint32_t touching(Cell cell, BitPlane seeds, int word, int band) {
  std::uint32_t reach[Rows + 2];
#pragma unroll
  for (int i = 0; i < Rows + 2; ++i) {
    const int y = band * Rows + i - 1;
    const auto at = [&](int x) { return y >= 0 && x >= 0 && x < seeds.words ? seeds.at(x, y) : 0; };
    const std::uint32_t own = at(word);
    reach[i] = own | __funnelshift_l(at(word - 1), own, 1) | __funnelshift_r(own, at(word + 1), 1);
  }
  return (cell.top & (reach[0] | reach[1] | reach[2])) |
         (cell.bottom & (reach[Rows - 1] | reach[Rows] | reach[Rows + 1]));
}

/// Components that touch a pixel of `seeds`, if there are any, join node 0.
template <int Rows>
__global__ void __launch_bounds__(kTileCells)
    joinTiles(Bands<Rows> bands, BitPlane seeds, Forest forest, Totals* totals) {
  constexpr int kMostNodes = kTileCells * kRunsPerCell;
  constexpr std::uint16_t kSeeded = kMostNodes;
  using Scan = cub::BlockScan<int, kTileCells, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scanStorage;
  __shared__ Node parents[kMostNodes];
  __shared__ std::uint16_t places[kMostNodes];  // Cell and run, and kSeeded.
  __shared__ std::uint16_t firstNodes[kTileCells];
  __shared__ std::uint32_t seededRoots[kMostNodes / kWordBits];
  const Tile tile(bands.tilesAcross());
  if (threadIdx.x < kMostNodes / kWordBits) seededRoots[threadIdx.x] = 0;
  awaitEarlierKernels(Next::Late);
  if (threadInGrid() == 0) *totals = {};

  const Neighbourhood cells = bands.around(tile.word(), tile.band(), threadIdx.x % kTileWords != 0,
                                           threadIdx.x >= kTileWords);
  const std::uint32_t seeded =
      seeds.data == nullptr ? 0 : touching<Rows>(cells.own, seeds, tile.word(), tile.band());
  TileForest local{parents, 0};
  int firstNode = 0;
  Scan(scanStorage).ExclusiveSum(runCount(cells.own.any()), firstNode, local.count);
  if (local.count == 0) return;
  firstNodes[threadIdx.x] = firstNode;
  __syncthreads();
  const auto nodeAt = [&](int dx, int dy, int run) -> Node {
    return firstNodes[(threadIdx.x + dy * kTileWords + dx) % kTileCells] + run;
  };

  // A run's first contact simply becomes its parent. Only the others need uniting.
  std::uint32_t contacts = cells.contacts();
  const Node firstAbove = nodeAt(0, -1, 0);
  std::uint32_t rest = cells.own.any();
  for (int run = 0; rest != 0; ++run) {
    const std::uint32_t bits = takeRun(rest);
    const std::uint32_t own = contacts & (bits | bits << 1);
    contacts ^= own & -own;
    parents[firstNode + run] =
        own != 0 ? firstAbove + runAt(cells.above.any(), own) : firstNode + run;
    places[firstNode + run] =
        (threadIdx.x * kRunsPerCell + run) | ((bits & seeded) != 0 ? kSeeded : 0);
  }
  __syncthreads();
  local.flatten();
  for (; contacts != 0; contacts &= contacts - 1) cells.uniteAtContact(contacts, local, nodeAt);
  cells.uniteAtSide(true, local, nodeAt);
  __syncthreads();

  for (int node = threadIdx.x; node < local.count; node += kTileCells) {
    if ((places[node] & kSeeded) == 0) continue;
    const Node root = local.rootOf(node);
    atomicOr(seededRoots + root / kWordBits, 1U << root % kWordBits);
  }
  __syncthreads();
  const auto inImage = [&](Node node) {
    const unsigned place = places[node] % kSeeded;
    return nodeOf(bands.index(tile.word(place / kRunsPerCell), tile.band(place / kRunsPerCell)),
                  place % kRunsPerCell);
  };
  for (int node = threadIdx.x; node < local.count; node += kTileCells) {
    const Node root = local.rootOf(node);
    *forest.parent(inImage(node)) =
        (seededRoots[root / kWordBits] >> root % kWordBits & 1) != 0 ? 0 : inImage(root);
  }
}

/// A thread for each pixel along the top of a tile, then one for each cell down its left side.
/// None has more than one link to make.
template <int Rows>
__global__ void __launch_bounds__(kLoopThreads) joinBorders(Bands<Rows> bands, Forest forest) {
  const unsigned thread = threadInGrid();
  const unsigned words = bands.bits.words;
  const unsigned alongTops = kWordBits * words * (bands.tilesDown() - 1);
  const bool top = thread < alongTops;
  const int word =
      top ? thread / kWordBits % words : ((thread - alongTops) / bands.count() + 1) * kTileWords;
  const int band =
      top ? (thread / kWordBits / words + 1) * kTileBands : (thread - alongTops) % bands.count();
  const bool atSide = word > 0 && (!top || thread % kWordBits == 0);
  awaitEarlierKernels();
  if (word >= bands.bits.words) return;
  const Neighbourhood cells = bands.around(word, band, atSide, band > 0);
  const auto nodeAt = [&](int dx, int dy, int run) {
    return nodeOf(bands.index(word + dx, band + dy), run);
  };
  const std::uint32_t contact = top ? cells.contacts() & 1U << thread % kWordBits : 0;
  if (contact != 0) {
    cells.uniteAtContact(contact, forest, nodeAt);
  } else if (atSide) {
    cells.uniteAtSide(!top, forest, nodeAt);
  }
}

/// The forest of a plane's components.
template <int Rows>
class Components {
 public:
  Components(Context context, Bands<Rows> bands, BitPlane seeds)
      : cells_(bands.cells()),
        parents_(context.take<Node>(Forest::nodesFor(cells_))),
        totals_(context.take<Totals>()) {
    context.stream.launch(joinTiles<Rows>,
                          {std::int64_t{bands.tilesAcross()} * bands.tilesDown(), kTileCells},
                          bands, seeds, forest(), totals());
    const std::int64_t threads =
        std::int64_t{kWordBits} * bands.bits.words * (bands.tilesDown() - 1) +
        std::int64_t{bands.count()} * (bands.tilesAcross() - 1);
    if (threads > 0)
      context.stream.launch(joinBorders<Rows>,
                            {ceilDiv<std::int64_t>(threads, kLoopThreads), kLoopThreads}, bands,
                            forest());
  }

  Forest forest() const { return {parents_.get(), cells_}; }
  Totals* totals() const { return totals_.get(); }

 private:
  std::uint32_t cells_;
  std::shared_ptr<Node> parents_;
  std::shared_ptr<Totals> totals_;
};

}  // namespace limen::cuda

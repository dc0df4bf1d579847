#include <bit>
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/algorithms.cuh"
#include "kernels/cuda/components.cuh"
#include "kernels/cuda/octets.cuh"

namespace limen::cuda {
namespace {

struct PackBits {
  ImageView mask;
  BitPlane bits;

  __device__ void operator()(int word, int y) const {
    std::uint32_t packed = 0;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const auto bytes = bitCast<Octet<std::uint32_t, 4>>(mask.row<uint4>(y)[2 * word + half]);
#pragma unroll
      for (int i = 0; i < 4; ++i)
        packed |= (__vsetne4(bytes[i], 0) * 0x10204080 >> 28) << (16 * half + 4 * i);
    }
    const int inside = min(max(mask.width - word * kWordBits, 0), kWordBits);
    bits.data[std::int64_t{y} * bits.words + word] =
        inside == 0 ? 0 : packed & ~0U >> (kWordBits - inside);
  }
};

constexpr int kRankThreads = 1024;

/// An object's label is the number of roots up to its own.
struct RootRanks {
  std::uint32_t* cells;   ///< Roots in earlier cells of the block, above a bit for each root run.
  std::uint32_t* blocks;  ///< Roots in earlier blocks.

  __device__ std::int32_t labelOf(Node root) const {
    const std::uint32_t cell = __ldg(cells + cellOf(root));
    return __ldg(blocks + cellOf(root) / kRankThreads) + (cell >> kRunsPerCell) +
           __popc(cell << (31 - root % kRunsPerCell));
  }
};

__global__ void __launch_bounds__(kRankThreads)
    rankRoots(Bands<1> bands, Forest forest, RootRanks ranks, Totals* totals,
              std::uint32_t* count) {
  using Scan = cub::BlockScan<std::uint32_t, kRankThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  awaitEarlierKernels();
  const std::uint32_t cell = threadInGrid();
  const int runs = cell < bands.cells() ? runCount(bands.bits.data[cell]) : 0;
  std::uint32_t roots = 0;
#pragma unroll 4
  for (int run = 0; run < runs; ++run)
    roots |= *forest.parent(nodeOf(cell, run)) == nodeOf(cell, run) ? 1U << run : 0;
  std::uint32_t before = 0;
  std::uint32_t inBlock = 0;
  Scan(storage).ExclusiveSum(__popc(roots), before, inBlock);
  if (cell < bands.cells()) ranks.cells[cell] = before << kRunsPerCell | roots;
  if (threadIdx.x == 0) ranks.blocks[blockIdx.x] = inBlock;

  if (!isLastBlock(&totals->arrivals)) return;
  std::uint32_t total = 0;
  for (unsigned first = 0; first < gridDim.x; first += kRankThreads) {
    const unsigned block = first + threadIdx.x;
    Scan(storage).ExclusiveSum(block < gridDim.x ? __ldcg(ranks.blocks + block) : 0, before,
                               inBlock);
    if (block < gridDim.x) ranks.blocks[block] = total + before;
    total += inBlock;
    __syncthreads();
  }
  if (threadIdx.x == 0) *count = total;
}

struct ClearStats {
  ObjectStats* table;
  __device__ void operator()(int object, int /*unused*/) const { table[object] = {}; }
};

__device__ void mergeAtomically(ObjectStats& into, const ObjectStats& part) {
  addCount(&into.area, part.area);
  addCount(&into.sumX, part.sumX);
  addCount(&into.sumY, part.sumY);
  atomicMin(&into.left, part.left);
  atomicMin(&into.top, part.top);
  atomicMax(&into.right, part.right);
  atomicMax(&into.bottom, part.bottom);
}

/// Gathers a tile's share of each object, so that a large one costs a few global atomics a tile
/// and not a run. An object whose slot is taken goes straight to the table.
struct TileSums {
  std::int32_t labels[kTileCells];
  std::uint32_t areaAndSumY[kTileCells];
  std::uint32_t sumX[kTileCells];
  std::uint32_t rows[kTileCells];  ///< A bit for each.
  std::int32_t left[kTileCells];
  std::int32_t right[kTileCells];

  static constexpr int kSumYBits = 18;

  __device__ void clear(int slot) {
    labels[slot] = areaAndSumY[slot] = sumX[slot] = rows[slot] = right[slot] = 0;
    left[slot] = INT32_MAX;
  }

  /// Coordinates are within the tile.
  __device__ bool add(std::int32_t label, int first, int end, int y) {
    const int slot = label % kTileCells;
    const std::int32_t owner = atomicCAS(labels + slot, 0, label);
    if (owner != 0 && owner != label) return false;
    const int length = end - first;
    atomicAdd(areaAndSumY + slot, length << kSumYBits | length * y);
    atomicAdd(sumX + slot, length * (first + end - 1) / 2);
    atomicOr(rows + slot, 1U << y);
    atomicMin(left + slot, first);
    atomicMax(right + slot, end - 1);
    return true;
  }

  __device__ ObjectStats stats(int slot, int x, int y) const {
    const std::uint64_t area = areaAndSumY[slot] >> kSumYBits;
    return {area,
            sumX[slot] + area * x,
            areaAndSumY[slot] % (1U << kSumYBits) + area * y,
            x + left[slot],
            y + lowestBit(rows[slot]),
            x + right[slot],
            y + highestBit(rows[slot])};
  }
};

__global__ void __launch_bounds__(kTileCells)
    writeLabels(Bands<1> bands, Forest forest, RootRanks ranks, ImageView out, ObjectStats* table) {
  __shared__ std::int32_t runLabels[kRunsPerCell][kTileCells + 1];
  __shared__ std::uint32_t cellBits[kTileCells];
  __shared__ TileSums sums;
  const Tile tile(bands.tilesAcross());
  const int tileX = tile.firstWord * kWordBits;
  sums.clear(threadIdx.x);
  __syncthreads();
  awaitEarlierKernels();

  cellBits[threadIdx.x] = bands.at(tile.word(), tile.band()).any();
  forest.forEachRoot(bands.index(tile.word(), tile.band()), cellBits[threadIdx.x],
                     [&](int run, std::uint32_t /*bits*/, Node root) {
                       runLabels[run][threadIdx.x] = ranks.labelOf(root);
                     });
  std::uint32_t rest = cellBits[threadIdx.x];
  for (int run = 0; rest != 0; ++run) {
    const std::uint32_t bits = takeRun(rest);
    const std::int32_t label = runLabels[run][threadIdx.x];
    const int first = tile.word() * kWordBits + lowestBit(bits);
    const int end = first + __popc(bits);
    if (!sums.add(label, first - tileX, end - tileX, tile.band() - tile.firstBand)) {
      mergeAtomically(table[label - 1], ObjectStats::ofRun(first, end, tile.band()));
    }
  }
  __syncthreads();
  if (sums.labels[threadIdx.x] != 0)
    mergeAtomically(table[sums.labels[threadIdx.x] - 1],
                    sums.stats(threadIdx.x, tileX, tile.firstBand));

  constexpr int kQuadsPerCell = kWordBits / 4;
  for (int quad = threadIdx.x; quad < kTileCells * kQuadsPerCell; quad += kTileCells) {
    const int cell = quad / kQuadsPerCell;
    if (tile.word(cell) >= bands.bits.words || tile.band(cell) >= out.height) continue;
    const std::uint32_t bits = cellBits[cell];
    const int bit = quad % kQuadsPerCell * 4;
    // Two pixels side by side hold at most one run.
    const std::int32_t first = runLabels[max(runAt(bits, 2U << bit), 0)][cell];
    const std::int32_t second = runLabels[max(runAt(bits, 8U << bit), 0)][cell];
    const auto at = [&](int i) { return (bits >> bit >> i & 1) == 0 ? 0 : i < 2 ? first : second; };
    out.row<int4>(tile.band(cell))[tile.word(cell) * kQuadsPerCell + bit / 4] = {at(0), at(1),
                                                                                 at(2), at(3)};
  }
}

}  // namespace

void label(Context context, const ImageView& mask, Connectivity connectivity, std::uint32_t* count,
           Objects& objects) {
  const Stream& stream = context.stream;
  const auto plane = context.take<std::uint32_t>(BitPlane::wordsFor(mask.size()));
  const Bands<1> bands{{plane.get(), mask.size()}, connectivity == Connectivity::Eight};
  stream.forEach({bands.bits.words, mask.height}, PackBits{mask, bands.bits});
  const Components<1> components(context, bands, {});

  const std::int64_t blocks = ceilDiv<std::int64_t>(bands.cells(), kRankThreads);
  const auto rankStorage = context.take<std::uint32_t>(bands.cells() + blocks);
  const RootRanks ranks{rankStorage.get(), rankStorage.get() + bands.cells()};
  stream.launch(rankRoots, {blocks, kRankThreads}, bands, components.forest(), ranks,
                components.totals(), count);
  stream.finish();

  objects.count = *count;
  objects.stats = context.pool.take(std::bit_ceil(objects.count * sizeof(ObjectStats)));
  auto* table = static_cast<ObjectStats*>(objects.stats.get());
  if (objects.count > 0) stream.forEach({static_cast<int>(objects.count), 1}, ClearStats{table});
  stream.launch(writeLabels, {std::int64_t{bands.tilesAcross()} * bands.tilesDown(), kTileCells},
                bands, components.forest(), ranks, ImageView(objects.labels), table);
}

}  // namespace limen::cuda

#pragma once

#include <cstdint>

#include "kernels/cuda/bit_plane.cuh"

// Lock-free union-find. A parent is always lower than its child, so a root is the lowest of its
// tree.

namespace limen::cuda {

using Node = std::uint32_t;

/// For a TileForest or a Forest, which other threads may be changing too.
template <class Nodes>
__device__ __forceinline__ void unite(const Nodes& forest, Node a, Node b) {
  a = forest.read(a);
  b = forest.read(b);
  while (a != b) {
    // Trees are kept flat, so the higher node is probably a root: trying costs no more than
    // looking.
    const Node high = max(a, b);
    b = min(a, b);
    const Node above = atomicCAS(forest.parent(high), high, b);
    if (above == high) return;
    a = forest.read(above);
    b = forest.read(b);
    // Only a root is ever given a new tree, so this shortcut cannot undo another thread's work.
    if (a != above) atomicMin(forest.parent(high), a);
  }
}

/// The nodes of one tile, in shared memory.
struct TileForest {
  Node* parents;
  int count;

  __device__ Node* parent(Node node) const { return parents + node; }
  __device__ Node read(Node node) const { return *static_cast<volatile Node*>(parent(node)); }

  /// While nothing is being united.
  __device__ Node rootOf(Node node) const {
    for (Node above = parents[node]; above != node; above = parents[node]) node = above;
    return node;
  }

  /// Points every node at its root. Taken in order, a node climbs only through its own batch.
  __device__ void flatten() const {
    for (int first = 0; first < count; first += blockDim.x) {
      const int node = first + threadIdx.x;
      const Node root = node < count ? rootOf(node) : 0;
      __syncthreads();
      if (node < count) parents[node] = root;
      __syncthreads();
    }
  }
};

constexpr int kRunsPerCell = kWordBits / 2;

__device__ __forceinline__ Node nodeOf(std::uint32_t cell, int run) {
  return (cell + 1) * kRunsPerCell + run;
}
__device__ __forceinline__ std::uint32_t cellOf(Node node) { return node / kRunsPerCell - 1; }

/// The runs of every cell of an image, numbered in raster order. Node 0 belongs to no cell.
struct Forest {
  Node* parents;
  std::uint32_t cells;

  static constexpr std::size_t nodesFor(std::size_t cells) { return (cells + 1) * kRunsPerCell; }

  /// All cells' first runs are stored together, then their second runs, and so on, which keeps the
  /// few that exist close together.
  __device__ Node* parent(Node node) const {
    return parents + (node % kRunsPerCell * (cells + 1) + node / kRunsPerCell);
  }
  __device__ Node read(Node node) const {
    return node == 0 ? 0 : *static_cast<volatile Node*>(parent(node));
  }

  /// Calls `visit(run, bits, root)` for each run of a cell, once nothing is being united any more.
  template <class Visit>
  __device__ __forceinline__ void forEachRoot(std::uint32_t cell, std::uint32_t bits,
                                              Visit visit) const {
    constexpr int kTogether = 6;  // Each step is a trip to the L2 cache, so several go at once.
    // Roots no longer change, so a stale parent from a nearer cache still leads to the right one.
    const auto cached = [this](Node node) { return node == 0 ? 0 : __ldg(parent(node)); };
    const int runs = runCount(bits);
    for (int first = 0; first < runs; first += kTogether) {
      Node inTile[kTogether];
      Node root[kTogether];
#pragma unroll
      for (int i = 0; i < kTogether; ++i)
        root[i] = inTile[i] = cached(first + i < runs ? nodeOf(cell, first + i) : 0);
      bool climbing = true;
      for (int step = 0; climbing; ++step) {
        Node above[kTogether];
#pragma unroll
        for (int i = 0; i < kTogether; ++i) above[i] = step < 3 ? cached(root[i]) : read(root[i]);
        climbing = false;
#pragma unroll
        for (int i = 0; i < kTogether; ++i) {
          // As every tile publishes how far it has got, a long chain takes few steps.
          if (above[i] != root[i] && step > 0) atomicMin(parent(inTile[i]), above[i]);
          climbing |= above[i] != root[i] && above[i] != 0;
          root[i] = above[i];
        }
      }
#pragma unroll
      for (int i = 0; i < kTogether; ++i) {
        if (first + i < runs) visit(first + i, takeRun(bits), root[i]);
      }
    }
  }
};

}  // namespace limen::cuda

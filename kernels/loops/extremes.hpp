#pragma once

#include "kernels/loops/blocks.hpp"

// The greatest of a window of unsigned pixels. With all bits flipped before and after, it is the
// least. Columns are done here, and rows by each back end.

namespace limen::loops {

template <class T>
struct MaxAcross {
  /// Up to this radius, the same pass takes in the rows above and below.
  static constexpr int kMostRows = 2;

  ImageView in, out;
  int radius;
  int rowRadius;
  T flip;
};

#ifdef __CUDACC__
template <class T>
__device__ __forceinline__ std::uint32_t packedMax(std::uint32_t a, std::uint32_t b) {
  return sizeof(T) == 1 ? __vmaxu4(a, b) : sizeof(T) == 2 ? __vmaxu2(a, b) : max(a, b);
}

template <class T>
__device__ __forceinline__ std::uint32_t packed(T value) {
  return value * (sizeof(T) == 1 ? 0x01010101U : sizeof(T) == 2 ? 0x00010001U : 1U);
}
#endif

/// Sets `to` to the greater of `held` and the flipped `other`, flipped by `flipBack`.
template <class T, int N>
LIMEN_HD void raise(Block<T, N>& to, const Block<T, N>& held, const Block<T, N>& other, T flip,
                    T flipBack = 0) {
#ifdef __CUDA_ARCH__
  using Words = Block<std::uint32_t, sizeof(T) * N / 4>;
  const Words first = reinterpret_cast<const Words&>(held);
  const Words second = reinterpret_cast<const Words&>(other);
  reinterpret_cast<Words&>(to).fill(
      [&](int i) { return packedMax<T>(first[i], second[i] ^ packed(flip)) ^ packed(flipBack); });
#else
  to.fill([&](int i) {
    const T known = held[i];
    const T value = other[i] ^ flip;
    return static_cast<T>((known < value ? value : known) ^ flipBack);
  });
#endif
}

constexpr int kRowsPerGroup = 16;

/// One row for each whole group of rows.
template <class T, int N>
struct MaxOfGroups {
  ImageView in, groups;
  T flip;

  LIMEN_HD void operator()(int block, int group) const {
    Block<T, N> greatest;
    greatest.fill([](int /*i*/) { return T{}; });
    LIMEN_UNROLL
    for (int row = 0; row < kRowsPerGroup; ++row) {
      const int y = std::min(group * kRowsPerGroup + row, in.height - 1);
      raise(greatest, greatest, blockAt<T, N>(in, block, y), flip);
    }
    raise(blockAt<T, N>(groups, block, group), greatest, greatest, T{}, flip);
  }
};

/// The windows of `Rows` rows in a row share a core, which mostly comes from the groups. Each then
/// needs one more row above it, and one below. So the work hardly depends on the radius.
template <class T, int N, int Rows>
struct MaxDown {
  ImageView in, groups, out;
  int radius;
  T flip;

  LIMEN_HD void operator()(int block, int tile) const {
    const int top = tile * Rows;
    const auto rowAt = [&](int y) -> const Block<T, N>& {
      return blockAt<T, N>(in, block, replicate(y, in.height));
    };
    Block<T, N> above[Rows];
    Block<T, N>& core = above[Rows - 1];
    core.fill([](int /*i*/) { return T{}; });
    const int first = std::max(top + Rows - 1 - radius, 0);
    const int end = std::min(top + radius + 1, in.height);
    const int firstGroup =
        groups.data != nullptr ? std::min(roundUp(first, kRowsPerGroup), end) : end;
    const int endOfGroups = std::max(end / kRowsPerGroup * kRowsPerGroup, firstGroup);
    for (int y = std::min(first, end - 1); y < firstGroup; ++y) raise(core, core, rowAt(y), flip);
    for (int y = firstGroup; y < endOfGroups; y += kRowsPerGroup)
      raise(core, core, blockAt<T, N>(groups, block, y / kRowsPerGroup), flip);
    for (int y = endOfGroups; y < end; ++y) raise(core, core, rowAt(y), flip);

    LIMEN_UNROLL
    for (int row = Rows - 2; row >= 0; --row)
      raise(above[row], above[row + 1], rowAt(top + row - radius), flip);
    Block<T, N> below;
    below.fill([](int /*i*/) { return T{}; });
    LIMEN_UNROLL
    for (int row = 0; row < Rows; ++row) {
      raise(below, below, rowAt(top + row + radius), flip);
      if (top + row < in.height)
        raise(blockAt<T, N>(out, block, top + row), above[row], below, T{}, flip);
    }
  }
};

}  // namespace limen::loops

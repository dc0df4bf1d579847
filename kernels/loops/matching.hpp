#pragma once

#include "kernels/loops/atomics.hpp"
#include "kernels/loops/blocks.hpp"
#include "kernels/shapes.hpp"

// Pairs the objects of two label images. A key holds a label of each, the result's in its high
// half.

namespace limen::loops {

/// A hash table that many threads fill at once. It starts as zeros, and 0 is no key.
struct PixelCounts {
  struct Slot {
    std::uint64_t key;
    std::uint32_t pixels;
  };

  Slot* slots;
  std::uint32_t size;        ///< A power of two.
  std::uint32_t* isCrowded;  ///< Set when a key found no room.

  /// Returns whether the key is new.
  LIMEN_HD bool add(std::uint64_t key, std::uint32_t pixels) const {
    for (std::uint32_t tries = 0; tries < kMostTries; ++tries) {
      Slot& slot = slotFor(key, tries);
      std::uint64_t owner = sharedRead(slot.key);
      if (owner == 0) owner = sharedClaim(slot.key, key);
      if (owner != 0 && owner != key) continue;
      sharedAdd(slot.pixels, pixels);
      return owner == 0;
    }
    sharedWrite(*isCrowded, 1);
    return false;
  }

  LIMEN_HD std::uint64_t of(std::uint64_t key) const {
    for (std::uint32_t tries = 0; tries < kMostTries; ++tries) {
      if (const Slot& slot = slotFor(key, tries); slot.key == key) return slot.pixels;
    }
    return 0;
  }

 private:
  static constexpr std::uint32_t kMostTries = 32;

  LIMEN_HD Slot& slotFor(std::uint64_t key, std::uint32_t tries) const {
    constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
    const std::uint64_t mixed = key * kGolden;
    return slots[((((mixed ^ mixed >> 32) * kGolden) >> 32) + tries) & (size - 1)];
  }
};

template <class Label, int N>
struct CountPairs {
  ImageView result, reference;
  PixelCounts pairs;

  LIMEN_HD void operator()(int block, int y) const {
    Loaded<std::int32_t, N> found = blockAt<std::int32_t, N>(result, block, y);
    Loaded<Label, N> expected = blockAt<Label, N>(reference, block, y);
    const int inside = result.width - block * N;
    std::uint64_t last = 0;
    std::uint32_t pixels = 0;
    LIMEN_UNROLL
    for (int i = 0; i <= N; ++i) {
      const std::uint64_t key = i < N && i < inside ? keyOf(found[i], expected[i]) : 0;
      if (key != last && last != 0) pairs.add(last, pixels);
      pixels = key == last ? pixels + 1 : 1;
      last = key;
    }
  }

 private:
  LIMEN_HD static std::uint64_t keyOf(std::uint32_t found, Label expected) {
    using Word = std::conditional_t<sizeof(Label) == 4, Label, std::uint32_t>;
    return std::uint64_t{found} << 32 | (expected > 0 ? bitCast<std::uint32_t>(Word{expected}) : 0);
  }
};

/// An object's area is kept under the key that has its label alone.
struct Pairing {
  static constexpr std::uint64_t kReference = UINT32_MAX;

  PixelCounts pairs, areas;
  Matching* matching;
};

struct SumAreas : Pairing {
  LIMEN_HD void operator()(int slot, int /*unused*/) const {
    const auto [key, pixels] = pairs.slots[slot];
    if (key > kReference && areas.add(key & ~kReference, pixels)) sharedAdd(matching->found, 1);
    if ((key & kReference) != 0 && areas.add(key & kReference, pixels))
      sharedAdd(matching->expected, 1);
  }
};

struct CountMatches : Pairing {
  LIMEN_HD void operator()(int slot, int /*unused*/) const {
    const auto [key, pixels] = pairs.slots[slot];
    if (key <= kReference || (key & kReference) == 0) return;
    if (3 * std::uint64_t{pixels} > areas.of(key & ~kReference) + areas.of(key & kReference))
      sharedAdd(matching->matched, 1);
  }
};

}  // namespace limen::loops

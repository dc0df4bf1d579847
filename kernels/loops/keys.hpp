#pragma once

#include "kernels/rules/numbers.hpp"

// Filters that only compare pixels do so as unsigned integers. Those of four bytes are floats, and
// are compared by their keys. Narrower ones are their own keys, and may be several to a word.

namespace limen::loops {

template <class T>
struct ToKey {
  /// The key of every NaN.
  std::uint32_t missing = orderedKey(kNaN);

  template <class Word>
  LIMEN_HD Word operator()(Word pixels) const {
    if constexpr (sizeof(T) == 4) {
      return pixels << 1 > 0xFF000000 ? missing : orderedKey(bitCast<float>(pixels));
    } else {
      return pixels;
    }
  }
};

template <class T>
struct FromKey {
  template <class Word>
  LIMEN_HD Word operator()(Word keys) const {
    if constexpr (sizeof(T) == 4) {
      return bitCast<Word>(fromOrderedKey(keys));
    } else {
      return keys;
    }
  }
};

}  // namespace limen::loops

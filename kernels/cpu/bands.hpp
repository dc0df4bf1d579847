#pragma once

#include <bit>
#include <cstdint>

namespace limen::cpu {

using Word = std::uint64_t;

/// One or two rows of a bit plane. With diagonal neighbours, pixels in adjacent columns of two rows
/// always touch, so each run of occupied columns is connected. Runs are counted from the left.
struct Band {
  const Word* top;
  const Word* bottom;  ///< All zero if there is only one row.
  int words;
  int y;

  Word any(int word) const { return top[word] | bottom[word]; }
  Word starts(int word) const { return any(word) & ~(any(word) << 1 | any(word - 1) >> 63); }

  int runCount() const {
    int count = 0;
    for (int word = 0; word < words; ++word) count += std::popcount(starts(word));
    return count;
  }

  /// Calls `visit(word, columns, run)` for each run's part in each word.
  template <class Visit>
  void forEachRun(Visit visit) const {
    int run = 0;
    for (int word = 0; word < words; ++word) {
      Word rest = any(word);
      run -= static_cast<int>(rest & any(word - 1) >> 63);
      while (rest != 0) {
        const Word columns = rest & ~(rest + (rest & -rest));
        visit(word, columns, run++);
        rest ^= columns;
      }
    }
  }
};

}  // namespace limen::cpu

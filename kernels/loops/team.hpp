#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "kernels/host_device.hpp"

namespace limen::loops {

/// On a GPU, unless a caller knows better. Each costs time even in a loop that has no work for it.
constexpr int kTeamThreads = 512;

/// A team is threads that take the same way through one function, and share out its loops. Each
/// call returns once all have done their part, and gives all the same result. Sums and merges must
/// not depend on the order, and must start from the value's default.
///
/// This is the team of one that a CPU uses. A GPU's is in cuda/team.cuh.
struct Solo {
  /// True in one thread.
  static bool leads() { return true; }
  static int rank() { return 0; }
  static int size() { return 1; }

  /// Of one value from each thread.
  template <class T>
  static T sum(const T& own) {
    return own;
  }

  /// This thread's part of the team, which meets sooner than the whole. As every part repeats the
  /// same loops, those may write only what they do not read.
  static Solo nearby() { return {}; }
  /// A group that this thread is in, which need not meet at all.
  static Solo nearest() { return {}; }

  template <class Body>
  void forEach(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(i);
  }

  /// Calls `body(group, i)`, where the group is a part of the team that can `reduce`. Each
  /// must do so once, and only its leader may write.
  template <class Body>
  void forEachInGroups(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(*this, i);
  }

  /// The same, where the caller knows how many threads of a GPU suit each call.
  template <int Width, class Body>
  void inGroupsOf(int count, Body body) const {
    forEachInGroups(count, body);
  }

  template <class ValueAt>
  auto reduce(int count, ValueAt valueAt) const {
    return accumulate(count, valueAt, [](const auto&... /*unused*/) {});
  }

  /// Calls `visit(i, sum up to and with i, value at i)`, and returns the total.
  template <class ValueAt, class Visit>
  auto accumulate(int count, ValueAt valueAt, Visit visit) const {
    decltype(valueAt(0)) sum{};
    for (int i = 0; i < count; ++i) {
      const auto own = valueAt(i);
      visit(i, sum = sum + own, own);
    }
    return sum;
  }
};

/// The sum of two is the one with the greater score, or the earlier.
template <class Score>
struct Best {
  Score score = std::numeric_limits<Score>::lowest();
  int index = 0;

  LIMEN_HD Best operator+(const Best& other) const {
    return other.score > score || (other.score == score && other.index < index) ? other : *this;
  }
};

/// The sum of two is the greater.
struct Most {
  std::uint32_t value = 0;

  LIMEN_HD Most operator+(Most other) const { return {std::max(value, other.value)}; }
};

/// For so few values that a GPU is quicker without a loop.
template <int Count, class Team, class ValueAt>
LIMEN_HD std::uint32_t greatest(Team& team, ValueAt valueAt) {
  Most most;
  LIMEN_UNROLL
  for (int first = 0; first < Count; first += team.size())
    most = most + Most{valueAt(std::min(first + team.rank(), Count - 1))};
  return team.sum(most).value;
}

/// A thread works out `AtOnce` scores together, so that none waits for the one before. There must
/// be that many, or none.
template <int AtOnce = 1, class Team, class ScoreAt>
LIMEN_HD auto firstGreatest(Team& team, int count, ScoreAt scoreAt) {
  Best<decltype(+scoreAt(0))> best;
  LIMEN_ROLLED
  for (int first = AtOnce * team.rank(); first < count; first += AtOnce * team.size()) {
    LIMEN_FLAT
    for (int j = 0; j < AtOnce; ++j) {
      const int i = std::min(first, count - AtOnce) + j;
      const auto own = +scoreAt(i);
      best = own > best.score ? decltype(best){own, i} : best;
    }
  }
  return team.sum(best);
}

}  // namespace limen::loops

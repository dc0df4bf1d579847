#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/host_device.hpp"

namespace limen::loops {

/// A team is threads that take the same way through one function, and share out its loops. Each
/// call returns once all have done their part, and gives all the same result. Sums and merges must
/// not depend on the order, and must start from the value's default.
///
/// This is the team of one that a CPU uses. A GPU's is in cuda/team.cuh.
struct Solo {
  /// True in one thread.
  static bool leads() { return true; }

  /// This thread's part of the team, which meets sooner than the whole. As every part repeats the
  /// same loops, those may write only what they do not read.
  static Solo nearby() { return {}; }

  template <class Body>
  void forEach(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(i);
  }

  /// Calls `body(group, i)`, where the group is a part of the team that can `reduce`.
  template <class Body>
  void forEachInGroups(int count, Body body) const {
    for (int i = 0; i < count; ++i) body(*this, i);
  }

  /// The same, where a few groups would have far longer to go than the rest.
  template <class Length, class Body>
  void forEachInGroups(int count, Length /*lengthOf*/, Body body) const {
    forEachInGroups(count, body);
  }

  template <class ValueAt>
  auto reduce(int count, ValueAt valueAt) const {
    return accumulate(count, valueAt, [](int /*i*/, const auto& /*upTo*/) {});
  }

  /// Calls `visit(i, sum up to and with i)`, and returns the total.
  template <class ValueAt, class Visit>
  auto accumulate(int count, ValueAt valueAt, Visit visit) const {
    decltype(valueAt(0)) sum{};
    for (int i = 0; i < count; ++i) visit(i, sum = sum + valueAt(i));
    return sum;
  }
};

/// The sum of two is the one with the greater score, or the earlier.
struct Best {
  double score = -HUGE_VAL;
  int index = 0;

  LIMEN_HD Best operator+(const Best& other) const {
    return other.score > score || (other.score == score && other.index < index) ? other : *this;
  }
};

template <class Team, class Score>
LIMEN_HD Best firstGreatest(Team& team, int count, Score score) {
  return team.reduce(count, [&](int i) { return Best{static_cast<double>(score(i)), i}; });
}

}  // namespace limen::loops

#pragma once

#include "kernels/loops/atomics.hpp"
#include "kernels/loops/blocks.hpp"
#include "kernels/shapes.hpp"

namespace limen::loops {

/// Counts the runs that start in a block. If there is a list, it also adds them to it.
template <int N>
struct ListRuns {
  using Label = std::int32_t;

  ImageView labels, values;
  std::uint32_t* count;
  Run* list;

  LIMEN_HD void operator()(int block, int y) const {
    const Label* row = labels.row<Label>(y);
    const int first = block * N;
    const int end = std::min(first + N, labels.width);
    if (first >= end) return;
    const auto starts = [row](int x) {
      return static_cast<int>(row[x] > 0) & static_cast<int>(row[x] != row[x - 1]);
    };
    const int leading = first == 0 ? static_cast<int>(row[0] > 0) : starts(first);
    int found = leading;
    for (int x = first + 1; x < end; ++x) found += starts(x);
    if (found == 0) return;
    std::uint32_t next = sharedAdd(*count, found);
    if (list == nullptr) return;
    if (leading != 0) list[next++] = runFrom(first, y);
    for (int x = first + 1; x < end; ++x) {
      if (starts(x) != 0) list[next++] = runFrom(x, y);
    }
  }

  LIMEN_HD Run runFrom(int first, int y) const {
    const Label* row = labels.row<Label>(y);
    Run run{row[first], y, first, first + 1, 0, 0, kInfinity, -kInfinity};
    while (run.end < labels.width && row[run.end] == row[first]) ++run.end;
    withStoredType(values.type, [&](auto pixel) {
      for (int x = first; x < run.end; ++x) {
        const auto value = static_cast<float>(values.row<decltype(pixel)>(y)[x]);
        if (std::isnan(value)) continue;
        run.sum += value;
        ++run.counted;
        run.least = value < run.least ? value : run.least;
        run.greatest = value > run.greatest ? value : run.greatest;
      }
    });
    return run;
  }
};

}  // namespace limen::loops

#pragma once

#include <algorithm>

#include "kernels/cpu/row_ring.hpp"
#include "kernels/cpu/vectorised.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen::cpu {

/// The greatest of each window along a row.
template <class T>
class RowMax {
 public:
  RowMax(BufferPool& pool, int width, int radius, T flip)
      : width_(width),
        radius_(radius),
        flip_(flip),
        length_(width + 2 * radius + 3 * kBlockPixels),
        lines_(pool, kLines, length_) {
    for (int line = 0; line < kLines; ++line) std::fill_n(lines_[line], length_, 0);
  }

  /// Where the row goes before each call.
  T* pixels() const { return lines_[kPixels] + roundUp(radius_, kBlockPixels); }

  void into(T* out) const {
    // The row's padding holds anything.
    std::fill_n(pixels() + width_, kBlockPixels, 0);
    if (radius_ >= kLeastRadiusForGroups) return byGroups(out);
    T* first = pixels() - radius_;
    std::fill(first, pixels(), 0);
    byDoubling(lines_[kPixels], first, width_, 2 * radius_ + 1, flip_, out);
  }

 private:
  enum Line : std::uint8_t { kPixels, kToEnd, kFromStart, kWholes, kCores, kLines };
  static constexpr int kGroup = kGroupBytes / sizeof(T);
  /// Below this, doubling is quicker.
  static constexpr int kLeastRadiusForGroups = 24;

  /// Each step doubles the width that the line's entries stand for.
  static void byDoubling(T* line, const T* first, int count, int side, T flip, T* out) {
    const int length = static_cast<int>(first - line) + count + side;
    int span = 1;
    for (; 3 * span < side; span *= 2)
      forLanes(length - 2 * span, [&](auto x) { line[x] = greater(line[x], line[x + span]); });
    forLanes(count, [&, centre = first + (side - span) / 2, last = first + side - span](auto x) {
      out[x] = greater(first[x], greater(centre[x], last[x])) ^ flip;
    });
  }

  /// The windows of a group share a core of whole groups, and each adds the end of one and the
  /// start of another. Two such windows, a little apart, make one of any width.
  void byGroups(T* out) const {
    const auto& rows = std::get<GroupRows<T>>(simdRows().groups);
    const int apart = 2 * radius_ / kGroup;
    // What lies wholly outside the image stays zero.
    const int first = std::max(radius_ - kGroup, 0) / kBlockPixels * kBlockPixels;
    T* toEnd = lines_[kToEnd];
    T* wholes = lines_[kWholes];
    rows.ends(pixels() - radius_ + first, 2 * radius_ % kGroup, width_ + radius_ - first,
              toEnd + first, lines_[kFromStart] + first);
    for (std::ptrdiff_t group = 0; group < ceilDiv(width_ + radius_, kGroup); ++group)
      wholes[group] = toEnd[group * kGroup];
    byDoubling(wholes, wholes + 1, ceilDiv(width_, kGroup), apart - 1, 0, lines_[kCores]);
    rows.join(toEnd, lines_[kCores], lines_[kFromStart] + apart * kGroup, flip_, width_, out);
  }

  int width_;
  int radius_;
  T flip_;
  int length_;
  RowRing<T> lines_;
};

}  // namespace limen::cpu

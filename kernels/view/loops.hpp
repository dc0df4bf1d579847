#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/rules/numbers.hpp"
#include "kernels/view/scene.hpp"

// Bodies of the parallel loops that show and inspect images. The screen, thumbnails and exports
// all go through them, on either back end, and so get the same colours.

namespace limen::loops {

template <class T>
LIMEN_HD T reduceFour(Reduction reduction, T a, T b, T c, T d) {
  if (reduction == Reduction::First) return a;
  if (reduction == Reduction::Maximum) return std::max(std::max(a, b), std::max(c, d));
  if constexpr (std::is_floating_point_v<T>) {
    return (a / 4 + b / 4) + (c / 4 + d / 4);
  } else {
    return static_cast<T>((a + b + c + d + 2) >> 2);
  }
}

/// Makes a copy of a loop for each reduction, so that none chooses at each pixel.
template <class Loop>
LIMEN_HD void withConstant(Reduction reduction, Loop loop) {
  reduction == Reduction::Mean      ? loop(Reduction::Mean)
  : reduction == Reduction::Maximum ? loop(Reduction::Maximum)
                                    : loop(Reduction::First);
}

/// Halves an image, `span` pixels of a row at a time.
template <class T, int Channels>
struct Halve {
  ImageView in, out;
  Reduction reduction;
  int span;

  LIMEN_HD void operator()(int index, int y) const {
    const T* __restrict upper = in.row<T>(2 * y);
    const T* __restrict lower = in.row<T>(std::min(2 * y + 1, in.height - 1));
    T* __restrict to = out.row<T>(y);
    const auto pixel = [&](std::ptrdiff_t x, std::ptrdiff_t next, Reduction how) {
      for (int channel = 0; channel < Channels; ++channel) {
        const std::ptrdiff_t at = 2 * x * Channels + channel;
        to[x * Channels + channel] =
            reduceFour(how, upper[at], upper[at + next], lower[at], lower[at + next]);
      }
    };
    const int end = std::min((index + 1) * span, out.width);
    const int paired = std::min(end, in.width / 2);
    withConstant(reduction, [&](Reduction how) {
      for (int x = index * span; x < paired; ++x) pixel(x, Channels, how);
    });
    if (paired < end) pixel(paired, 0, reduction);
  }
};

struct Fill {
  ImageView out;
  Colour colour;

  LIMEN_HD void operator()(int x, int y) const { out.row<Colour>(y)[x] = colour; }
};

/// Colours `Span` pixels of a row of a pane.
template <int Span>
struct Compose {
  Pane pane;
  ImageView out;

  LIMEN_HD void operator()(int index, int row) const {
    const int x = pane.area.x + index * Span;
    const int y = pane.area.y + row;
    const int count = std::min(Span, pane.area.x + pane.area.width - x);
    Colour* colours = out.row<Colour>(y) + x;
    paintBase(x, y, count, colours);
    const Rect marked = pane.marked;
    const int first = std::max(x, marked.x);
    const int end = std::min(x + count, marked.x + marked.width);
    if (first < end && y >= marked.y && y < marked.y + marked.height)
      paintMarks(first, y, end - first, colours + (first - x));
  }

 private:
  static constexpr std::uint32_t kInsideShare = 28;
  static constexpr Colour kMissing = 0xFF7A3B8F;

  template <class ColourAt>
  LIMEN_HD static void paint(Colour* colours, int count, ColourAt colourAt) {
    for (int i = 0; i < count; ++i) colours[i] = colourAt(i);
  }

  LIMEN_HD void paintBase(int x, int y, int count, Colour* colours) const {
    const Layer& base = pane.base;
    const float gain = base.high > base.low ? 255 / (base.high - base.low) : kInfinity;
    const auto levelOf = [low = base.low, gain](float value) {
      const float level = (value - low) * gain + 0.5F;
      const float positive = level > 0 ? level : 0;
      return static_cast<Colour>(static_cast<int>(positive < 255 ? positive : 255));
    };
    float values[Span];
    for (int channel = 0; channel < base.image.channels; ++channel) {
      sample(base, x, y, channel, count, values);
      if (base.image.channels == 3) {
        paint(colours, count, [&](int i) {
          return (channel == 0 ? kOpaque : colours[i]) | levelOf(values[i]) << (16 - 8 * channel);
        });
      } else if (base.labels) {
        paint(colours, count,
              [&](int i) { return colourOfLabel(static_cast<std::uint32_t>(values[i])); });
      } else {
        // Gray has a loop of its own, which a CPU runs as vectors.
        const auto paintBy = [&](ColourMap map) {
          paint(colours, count, [&](int i) {
            const Colour colour = colourOf(map, levelOf(values[i]));
            return std::isnan(values[i]) ? kMissing : colour;
          });
        };
        base.map == ColourMap::Gray ? paintBy(ColourMap::Gray) : paintBy(base.map);
      }
    }
  }

  LIMEN_HD void paintMarks(int x, int y, int count, Colour* colours) const {
    const Layer& marks = pane.marks;
    float values[Span];
    sample(marks, x, y, 0, count, values);
    if (marks.labels) return paintOutlines(x, y, count, values, colours);
    for (int i = 0; i < count; ++i) {
      if (!(values[i] > marks.low && values[i] <= marks.high)) continue;
      const Colour tint = marks.map == ColourMap::Agreement
                              ? colourOf(marks.map, static_cast<Colour>(values[i]))
                              : pane.tint;
      colours[i] = mix(colours[i], tint, pane.tintShare);
    }
  }

  /// A screen pixel wide at any zoom, so that the objects stay in view.
  LIMEN_HD void paintOutlines(int x, int y, int count, const float* labels, Colour* colours) const {
    bool edge[Span]{};
    for (int side = 0; side < 4; ++side) {
      const int way = side % 2 == 0 ? -1 : 1;
      float beside[Span];
      sample(pane.marks, x + (side < 2 ? way : 0), y + (side < 2 ? 0 : way), 0, count, beside);
      for (int i = 0; i < count; ++i) edge[i] = edge[i] || beside[i] != labels[i];
    }
    for (int i = 0; i < count; ++i) {
      if (labels[i] > 0) colours[i] = mix(colours[i], pane.tint, edge[i] ? 256 : kInsideShare);
    }
  }

  struct Pair {
    int first;
    int last;
  };

  /// The pixel under a screen pixel's middle or, zoomed out, the one or two that start within it.
  /// So none is missed.
  LIMEN_HD static Pair covered(Axis axis, int position, int size) {
    const std::int64_t start = axis.origin + position * axis.step;
    const auto pixel = [size](std::int64_t at) {
      return replicate(static_cast<int>(at >> Axis::kFractionBits), size);
    };
    const std::int64_t first = axis.magnifies() ? axis.step / 2 : Axis::kOne - 1;
    const std::int64_t last = axis.magnifies() ? first : axis.step - 1;
    return {pixel(start + first), pixel(start + last)};
  }

  LIMEN_HD static void sample(const Layer& layer, int x, int y, int channel, int count,
                              float* values) {
    const Pair rows = covered(layer.y, y, layer.image.height);
    // Separate passes, so that a CPU can use its vectors for all but the fetching.
    int left[Span];
    int right[Span];
    for (int i = 0; i < count; ++i) {
      const Pair columns = covered(layer.x, x + i, layer.image.width);
      left[i] = columns.first * layer.image.channels;
      right[i] = columns.last * layer.image.channels;
    }
    const auto read = [&](auto pixel) {
      using T = decltype(pixel);
      const T* upper = layer.image.row<T>(rows.first) + channel;
      const T* lower = layer.image.row<T>(rows.last) + channel;
      T pixels[Span];
      withConstant(layer.x.magnifies() && layer.y.magnifies() ? Reduction::First : layer.reduction,
                   [&](Reduction how) {
                     for (int i = 0; i < count; ++i)
                       pixels[i] = reduceFour(how, upper[left[i]], upper[right[i]], lower[left[i]],
                                              lower[right[i]]);
                   });
      using Real = std::conditional_t<sizeof(T) == 8, double, float>;
      for (int i = 0; i < count; ++i) {
        const auto value = static_cast<Real>(pixels[i]);
        values[i] = static_cast<float>(sizeof(T) >= 4 && layer.squared ? std::sqrt(value) : value);
      }
    };
    withStoredType(layer.image.type, read);
  }
};

/// Reads `count` pixels of a row from x on.
LIMEN_HD void readValues(const Reading& reading, int x, int y, int channel, int count,
                         double* values) {
  const ImageView& image = reading.image;
  x -= reading.origin.x;
  y -= reading.origin.y;
  for (int i = 0; i < count; ++i) values[i] = kNaN;
  if (y < 0 || y / reading.cell >= image.height) return;
  const int first = std::max(-x, 0);
  const int end = std::min(image.width * reading.cell - x, count);
  withStoredType(image.type, [&](auto pixel) {
    const auto* row =
        image.row<decltype(pixel)>(y / reading.cell) + std::min(channel, image.channels - 1);
    if (reading.cell == 1) {
      for (int i = first; i < end; ++i) values[i] = row[std::ptrdiff_t{x + i} * image.channels];
    } else {
      for (int i = first; i < end; ++i) {
        const std::ptrdiff_t column = (x + i) / reading.cell;
        values[i] = row[column * image.channels];
      }
    }
  });
  if (!reading.squared) return;
  for (int i = first; i < end; ++i) values[i] = std::sqrt(values[i]);
}

struct Sample {
  Reading reading;
  SampleGrid grid;
  double* out;

  LIMEN_HD void operator()(int column, int row) const {
    const int x = static_cast<int>(grid.origin.x + column * grid.across.x + row * grid.down.x);
    const int y = static_cast<int>(grid.origin.y + column * grid.across.y + row * grid.down.y);
    const int channels = reading.image.channels;
    for (int channel = 0; channel < channels; ++channel) {
      readValues(reading, x, y, channel, 1,
                 out + (std::int64_t{row} * grid.size.width + column) * channels + channel);
    }
  }
};

struct Differ {
  static constexpr int kSpan = 64;

  Reading a, b;
  ImageView out;
  std::uint8_t* counts;

  LIMEN_HD void operator()(int index, int y) const {
    const int x = index * kSpan;
    double sizes[kSpan]{};
    for (int channel = 0; channel < std::max(a.image.channels, b.image.channels); ++channel) {
      double first[kSpan];
      double second[kSpan];
      readValues(a, x, y, channel, kSpan, first);
      readValues(b, x, y, channel, kSpan, second);
      for (int i = 0; i < kSpan; ++i) {
        const double apart = std::abs(first[i] - second[i]);
        const double size = std::isnan(first[i]) != std::isnan(second[i]) ? HUGE_VAL : apart;
        sizes[i] = size > sizes[i] ? size : sizes[i];
      }
    }
    int count = 0;
    for (int i = 0; i < std::min(+kSpan, out.width - x); ++i) {
      out.row<float>(y)[x + i] = static_cast<float>(sizes[i]);
      count += sizes[i] > 0 ? 1 : 0;
    }
    counts[std::int64_t{y} * ceilDiv(out.width, kSpan) + index] = static_cast<std::uint8_t>(count);
  }
};

}  // namespace limen::loops

#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "kernels/cpu/bands.hpp"
#include "kernels/cpu/vectorised.hpp"
#include "kernels/cpu/window_sums.hpp"
#include "kernels/rules/gaussian.hpp"
#include "kernels/rules/gradient.hpp"
#include "kernels/rules/gray.hpp"
#include "kernels/rules/levels.hpp"

// The SIMD inner loops, one row at a time. Fused and separate stages are both built from these.
// Every row is padded to whole blocks; a row "with margins" also has kRowMargin elements either
// side.

namespace limen::cpu {

constexpr int kRowMargin = 256;
static_assert(kRowMargin > kMaxBlurRadius);

/// The source row that will be needed next. Four loops that only compute ask for a quarter each,
/// so that it arrives from memory while they run.
struct Lookahead {
  const std::byte* row = nullptr;
  std::size_t pixelBytes = 0;

  // Unless it is inlined at once, GCC takes this for a function without effect and drops it.
  [[gnu::always_inline]] void ask(int quarter, int x, int width) const {
    __builtin_prefetch(row + (static_cast<std::size_t>(quarter) * width + x) * pixelBytes / 4, 0,
                       2);
  }
};

/// One row's gradient, and the magnitudes of that row and its neighbours.
template <class T>
struct ThinningRows {
  const GradientOf<T>* gx;
  const GradientOf<T>* gy;
  /// With margins, and zero outside the image.
  const MagnitudeOf<T>* above;
  const MagnitudeOf<T>* centre;
  const MagnitudeOf<T>* below;
};

/// Where one row's ridges go as bits: those above `low`, and those above `high`.
template <class T>
struct RidgeBitRows {
  MagnitudeOf<T> low;
  MagnitudeOf<T> high;
  std::uint64_t* candidates;
  std::uint64_t* strong;
};

template <class T>
struct PixelRows {
  using Magnitude = MagnitudeOf<T>;
  /// Partial sums between a filter's two passes.
  using Sum = std::conditional_t<std::is_same_v<T, std::uint8_t>, std::uint16_t, BlurSum<T>>;

  void (*gray)(const T* rgb, GrayRule rule, int width, T* out);
  /// `rows` points at the centre of the window's rows. `sums` is scratch, with margins.
  void (*blur)(const T* const* rows, const Taps& taps, int width, Lookahead next, Sum* sums,
               T* out);
  void (*gradient)(const T* const* rows, Sobel sobel, int width, Lookahead next, Sum* smoothed,
                   Sum* derived, GradientOf<T>* gx, GradientOf<T>* gy, Magnitude* magnitudes);
  void (*thin)(const ThinningRows<T>& rows, int width, Magnitude* ridges);
  void (*thinToBits)(const ThinningRows<T>& rows, int width, const RidgeBitRows<T>& out);
  void (*ridgesToBits)(const Magnitude* ridges, int width, const RidgeBitRows<T>& out);
  /// Writes the RidgeBins bin of each ridge to a row with margins, and returns how many there are.
  int (*ridgeBins)(const Magnitude* ridges, int width, bool squared, double scale,
                   std::int32_t* bins);
  void (*mask)(const T* values, float level, Foreground foreground, int width, std::uint8_t* out);
};

/// Rows of one bit a pixel. They have a zero word before them and at least a vector of zeros after.
struct BitRows {
  /// Spreads `edges` through `candidates` from the neighbouring rows and along the row.
  /// Returns whether anything changed.
  bool (*spread)(const std::uint64_t* above, const std::uint64_t* below,
                 const std::uint64_t* candidates, int words, std::uint64_t* edges);
  /// Writes 0 and 255, and returns how many bits are set.
  std::uint64_t (*toBytes)(const std::uint64_t* bits, int words, std::uint8_t* out);
  void (*fromBytes)(const std::uint8_t* bytes, int width, std::uint64_t* out);
  /// Writes one row of a band as an image of its runs' labels.
  void (*paint)(const Band& band, const Word* row, const std::int32_t* labels, std::int32_t* out);
};

/// Neighbours, which are often equal, are counted in different copies of a histogram, so that one
/// increment need not wait for the last.
using ByteCounts = std::array<std::array<std::uint32_t, 256 + 16>, 8>;

inline void countBytes(const std::uint8_t* values, int count, ByteCounts& counts) {
  int x = 0;
  for (; x + 8 <= count; x += 8) {
    readAhead(values + x);
    for (int copy = 0; copy < 8; ++copy) ++counts[copy][values[x + copy]];
  }
  for (; x < count; ++x) ++counts[0][values[x]];
}

template <class T, bool Squares, class Sums = WindowSums<T, Squares>>
struct TotalsRow {
  /// Writes `start` plus the columns up to and with each one, which may wrap around. It reads
  /// `squares` only if they share the word.
  void (*write)(const Sums::Column* columns, const Sums::Column* squares, int width,
                Sums::Word start, Sums::Word* totals);
};

constexpr int kGroupBytes = 16;

/// For the greatest of wide windows, with the pixels in groups of `kGroupBytes`.
template <class T>
struct GroupRows {
  /// The greatest from each pixel to either end of its group, and of those `also` further on.
  void (*ends)(const T* line, int also, int width, T* toEnd, T* fromStart);
  /// The greatest of all three, flipped. `cores` has one value for each group.
  void (*join)(const T* toEnd, const T* cores, const T* fromStart, T flip, int width, T* out);
};

struct Rows {
  const char* instructionSet;
  VectorWidth width;
  /// `gray` for 8-bit pixels, which it also counts: the two need different parts of a core.
  void (*grayAndCount)(const std::uint8_t* rgb, GrayRule rule, int width, std::uint8_t* out,
                       ByteCounts& counts);
  std::tuple<PixelRows<std::uint8_t>, PixelRows<std::uint16_t>, PixelRows<float>> pixels;
  BitRows bits;
  std::tuple<TotalsRow<std::uint8_t, false>, TotalsRow<std::uint8_t, true>,
             TotalsRow<std::uint16_t, false>, TotalsRow<std::uint16_t, true>>
      totals;
  std::tuple<GroupRows<std::uint8_t>, GroupRows<std::uint16_t>, GroupRows<std::uint32_t>> groups;

  template <class T>
  const PixelRows<T>& of() const {
    return std::get<PixelRows<T>>(pixels);
  }
};

/// The loops for the best instruction set that this processor has.
const Rows& simdRows();

}  // namespace limen::cpu

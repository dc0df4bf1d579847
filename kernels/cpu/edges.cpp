#include "kernels/cpu/edges.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "kernels/cpu/bit_plane.hpp"
#include "kernels/cpu/flood.hpp"
#include "kernels/cpu/row_stages.hpp"

namespace limen::cpu {
namespace {

/// Calls `body(T{}, strip)` for every strip of an image of T, in parallel.
template <class Body>
void forTypedStrips(Context context, Size size, PixelType type, Body body) {
  withPixelType(type, [&](auto pixel) {
    context.workers.forStrips(size, [&](Strip strip) { body(pixel, strip); });
  });
}

template <class Body>
void forTypedStretches(Context context, Size size, PixelType type, Body body) {
  withPixelType(type, [&](auto pixel) {
    context.workers.forStretches(size, [&](Stretch& stretch) { body(pixel, stretch); });
  });
}

/// Calls `visit(row)` with each row of ridge magnitudes in a Strip or a Stretch.
template <class T, class Share, class Visit>
void forRidgeRows(BufferPool& pool, const Ridges& ridges, Share& share, Visit visit) {
  if (const auto* stored = std::get_if<Magnitudes>(&ridges)) {
    for (int y = share.first; share.claim(y); ++y) visit(stored->values.row<MagnitudeOf<T>>(y));
    return;
  }
  const int width = sizeOf(ridges).width;
  const RowRing<MagnitudeOf<T>> row(pool, 1, width);
  forThinningRows<T>(pool, std::get<RidgeChain>(ridges), share,
                     [&](int /*y*/, const ThinningRows<T>& rows) {
                       simdRows().of<T>().thin(rows, width, row[0]);
                       visit(row[0]);
                     });
}

double peakOf(Context context, const Ridges& ridges) {
  const Size size = sizeOf(ridges);
  std::vector<double> peaks(context.workers.stripCount(size));
  context.workers.forStrips(size, [&](Strip strip) {
    // Doubles that are not negative sort as their bits do, and integer maxima vectorise.
    std::int64_t peak = 0;
    forRidgeRows<float>(context.pool, ridges, strip, [&](const double* row) {
      for (int x = 0; x < size.width; ++x) peak = std::max(peak, bitCast<std::int64_t>(row[x]));
    });
    peaks[strip.index] = bitCast<double>(peak);
  });
  return std::ranges::max(peaks);
}

}  // namespace

void gray(Context context, const ImageView& source, GrayRule rule, const ImageView& out) {
  forTypedStrips(context, out.size(), out.type, [&]<class T>(T, Strip strip) {
    const auto grayRow = simdRows().of<T>().gray;
    for (int y = strip.first; y < strip.end; ++y)
      grayRow(source.row<T>(y), rule, out.width, out.row<T>(y));
  });
}

void blur(Context context, const Image& gray, const Taps& taps, const ImageView& out) {
  const RidgeChain chain{gray, {}, taps, {}};
  forTypedStrips(context, out.size(), out.type, [&]<class T>(T, Strip strip) {
    BlurredRows<T> rows(context.pool, chain, 1);
    for (int y = strip.first; y < strip.end; ++y) rows.compute(y, out.row<T>(y));
  });
}

void gradient(Context context, const Image& gray, const Gradient& out) {
  const RidgeChain chain{gray, {}, {}, out.magnitudes.sobel};
  forTypedStrips(context, gray.size(), gray.type, [&]<class T>(T, Strip strip) {
    GradientRows<T> rows(context.pool, chain);
    for (int y = strip.first; y < strip.end; ++y) {
      rows.compute(y, out.gx.row<GradientOf<T>>(y), out.gy.row<GradientOf<T>>(y),
                   out.magnitudes.values.row<MagnitudeOf<T>>(y));
    }
  });
}

void thin(Context context, const Gradient& gradient, const ImageView& out) {
  forTypedStrips(context, out.size(), gradient.magnitudes.source, [&]<class T>(T, Strip strip) {
    const auto fill = [&](int y, MagnitudeOf<T>* magnitudes) {
      std::copy_n(gradient.magnitudes.values.row<MagnitudeOf<T>>(y), out.width, magnitudes);
      return std::pair{gradient.gx.row<GradientOf<T>>(y), gradient.gy.row<GradientOf<T>>(y)};
    };
    forThinningRows<T>(context.pool, out.size(), strip, fill,
                       [&](int y, const ThinningRows<T>& rows) {
                         simdRows().of<T>().thin(rows, out.width, out.row<MagnitudeOf<T>>(y));
                       });
  });
}

void thin(Context context, const RidgeChain& chain, const ImageView& out) {
  forTypedStretches(context, out.size(), chain.source.type, [&]<class T>(T, Stretch& stretch) {
    forThinningRows<T>(context.pool, chain, stretch, [&](int y, const ThinningRows<T>& rows) {
      simdRows().of<T>().thin(rows, out.width, out.row<MagnitudeOf<T>>(y));
    });
  });
}

void chooseThresholds(Context context, const Ridges& ridges, Thresholds typed,
                      RidgeSurvey& survey) {
  const Size size = sizeOf(ridges);
  const Sobel sobel = sobelOf(ridges);
  const PixelType type = sourceTypeOf(ridges);
  const int binCount = RidgeBins::countFor(type, sobel.aperture);
  if (type == PixelType::F32) survey.peak = peakOf(context, ridges);
  const double scale = survey.scale(sobel.squared());

  std::mutex mutex;
  forTypedStretches(context, size, type, [&]<class T>(T, Stretch& stretch) {
    const RowRing<std::int32_t> bins(context.pool, 1, size.width);
    const RowRing<std::uint64_t> counted(context.pool, 1, binCount);
    std::uint64_t* counts = counted[0];
    std::fill_n(counts, binCount, 0);
    forRidgeRows<T>(context.pool, ridges, stretch, [&](const MagnitudeOf<T>* row) {
      std::int32_t* found = bins[0];
      const int count =
          simdRows().of<T>().ridgeBins(row, size.width, sobel.squared(), scale, found);
      for (int i = 0; i < count; ++i) ++counts[found[i]];
    });
    const std::scoped_lock lock(mutex);
    for (int bin = 0; bin < binCount; ++bin) survey.counts[bin] += counts[bin];
  });
  survey.choose(limen::otsuSplit(DenseBins<std::uint64_t, RidgeBins>{survey.counts, 0, binCount}),
                typed, sobel);
}

std::uint64_t hysteresis(Context context, const Ridges& ridges, Thresholds thresholds,
                         const ImageView& mask) {
  const Size size = mask.size();
  const Sobel sobel = sobelOf(ridges);
  const BitPlane candidates(context.pool, size);
  const BitPlane edges(context.pool, size);

  forTypedStretches(context, size, sourceTypeOf(ridges), [&]<class T>(T, Stretch& stretch) {
    const PixelRows<T>& simd = simdRows().of<T>();
    const auto low = magnitudeCut<MagnitudeOf<T>>(thresholds.low, sobel);
    const auto high = magnitudeCut<MagnitudeOf<T>>(thresholds.high, sobel);
    const auto bitsOf = [&](int y) {
      return RidgeBitRows<T>{low, high, candidates.startRow(y), edges.startRow(y)};
    };
    if (const auto* chain = std::get_if<RidgeChain>(&ridges)) {
      forThinningRows<T>(context.pool, *chain, stretch, [&](int y, const ThinningRows<T>& rows) {
        simd.thinToBits(rows, size.width, bitsOf(y));
      });
    } else {
      const Image& stored = std::get<Magnitudes>(ridges).values;
      for (int y = stretch.first; stretch.claim(y); ++y)
        simd.ridgesToBits(stored.row<MagnitudeOf<T>>(y), size.width, bitsOf(y));
    }
  });
  flood(context, size, candidates, edges);

  std::atomic<std::uint64_t> count = 0;
  context.workers.forStrips(size, [&](Strip strip) {
    const auto toBytes = simdRows().bits.toBytes;
    std::uint64_t own = 0;
    for (int y = strip.first; y < strip.end; ++y)
      own += toBytes(edges.row(y), edges.words(), mask.row<std::uint8_t>(y));
    count += own;
  });
  return count;
}

}  // namespace limen::cpu

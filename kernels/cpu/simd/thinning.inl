// Thinning, by the rule in rules/thinning.hpp, and what hysteresis needs to know of the ridges.

/// The next lower value, for magnitudes. Zero may stay zero, which never passes a floor anyway.
template <class V>
HWY_INLINE V justBelow(V magnitudes) {
  using Lane = hn::TFromV<V>;
  if constexpr (std::is_integral_v<Lane>) {
    return magnitudes - splat<Lane>(1);
  } else {
    return magnitudes * splat(1 - 0x1p-53);
  }
}

/// For lanes that are not zero.
template <class V>
HWY_INLINE auto signsDiffer(V a, V b) {
  using Lane = hn::TFromV<V>;
  return (std::is_integral_v<Lane> ? a ^ b : a * b) < splat<Lane>(0);
}

/// The ridges above `floor`.
template <class T>
HWY_INLINE auto ridgeLanes(const ThinningRows<T>& rows, int x, Vec<MagnitudeOf<T>> floor) {
  using Magnitude = MagnitudeOf<T>;
  const auto gx = loadAs<Magnitude>(rows.gx + x);
  const auto gy = loadAs<Magnitude>(rows.gy + x);
  const auto across = hn::Abs(gx);
  const auto down = hn::Abs(gy);
  // What a magnitude must exceed: the first of two equal ones wins.
  const auto rival = [](const Magnitude* before, const Magnitude* after)
                         HWY_ATTR { return hn::Max(load(before), justBelow(load(after))); };
  const auto sideways = rival(rows.centre + x - 1, rows.centre + x + 1);
  const auto upright = rival(rows.above + x, rows.below + x);
  const auto rising = hn::Max(load(rows.above + x + 1), load(rows.below + x - 1));
  const auto falling = hn::Max(load(rows.above + x - 1), load(rows.below + x + 1));
  auto chosen = hn::IfThenElse(signsDiffer(gx, gy), rising, falling);
  if constexpr (std::is_integral_v<Magnitude>) {
    // The slope is never whole, so comparing with its floor is exact. For 0, nothing is a ridge.
    const auto slope =
        as<Magnitude>(hn::MulHigh(as<std::uint16_t>(across), splat<std::uint16_t>(2 * kTan22)));
    chosen = hn::IfThenElse(down > slope, chosen, sideways);
    chosen = hn::IfThenElse(down > slope + across + across, upright, chosen);
  } else {
    constexpr double kSlope = 1.0 * kTan22 / kTanOne;
    chosen = hn::IfThenElse(down < across * splat(kSlope), sideways, chosen);
    chosen = hn::IfThenElse(down > across * splat(2 + kSlope), upright, chosen);
  }
  return load(rows.centre + x) > hn::Max(chosen, floor);
}

template <class T>
void thinRow(const ThinningRows<T>& shared, int width, MagnitudeOf<T>* ridges) {
  const ThinningRows<T> rows = shared;
  for (int x = 0; x < width; x += kLanes<MagnitudeOf<T>>) {
    store(hn::IfThenElseZero(ridgeLanes(rows, x, splat<MagnitudeOf<T>>(0)), load(rows.centre + x)),
          ridges + x);
  }
}

/// The bits of `test(x)`, a mask over lanes of Lane, for one block of pixels.
template <class Lane, class Test>
HWY_INLINE std::uint64_t blockBits(int block, Test test) {
  std::uint64_t bits = 0;
  HWY_UNROLL(16)
  for (int i = 0; i < kBlockPixels; i += kLanes<Lane>) bits |= bitsOf<Lane>(test(block + i)) << i;
  return bits;
}

/// Sorts a row's pixels into bits. `candidatesAt(x, low)` gives the ridges above `low`, and is
/// asked only in blocks where some magnitude is.
template <class T, class CandidatesAt>
HWY_INLINE void classify(const MagnitudeOf<T>* magnitudes, int width, RidgeBitRows<T> out,
                         CandidatesAt candidatesAt) {
  using Magnitude = MagnitudeOf<T>;
  const auto low = splat(out.low);
  const auto high = splat(out.high);
  const int words = ceilDiv(width, kBlockPixels);
  for (int first = 0; first < words; first += kBlockPixels) {
    // Listing the blocks first leaves no branch to mispredict.
    std::uint64_t busy = 0;
    for (int word = std::min(first + kBlockPixels, words) - 1; word >= first; --word) {
      const Magnitude* block = magnitudes + std::ptrdiff_t{word} * kBlockPixels;
      auto passing = load(block) > low;
      for (int i = kLanes<Magnitude>; i < kBlockPixels; i += kLanes<Magnitude>)
        passing = hn::Or(passing, load(block + i) > low);
      busy = 2 * busy + (hn::AllFalse(Tag<Magnitude>(), passing) ? 0 : 1);
      out.candidates[word] = out.strong[word] = 0;
    }
    for (; busy != 0; busy &= busy - 1) {
      const int word = first + std::countr_zero(busy);
      const int block = word * kBlockPixels;
      const std::uint64_t candidates =
          insideBits(block, width) &
          blockBits<Magnitude>(block, [&](int x) HWY_ATTR { return candidatesAt(x, low); });
      out.strong[word] = candidates & blockBits<Magnitude>(block, [&](int x) HWY_ATTR {
                           return load(magnitudes + x) > high;
                         });
      out.candidates[word] = candidates;
    }
  }
}

template <class T>
void thinToBitsRow(const ThinningRows<T>& shared, int width, const RidgeBitRows<T>& out) {
  const ThinningRows<T> rows = shared;
  classify(rows.centre, width, out,
           [&](int x, auto low) HWY_ATTR { return ridgeLanes(rows, x, low); });
}

template <class T>
void ridgesToBitsRow(const MagnitudeOf<T>* ridges, int width, const RidgeBitRows<T>& out) {
  classify(ridges, width, out,
           [ridges](int x, auto low) HWY_ATTR { return load(ridges + x) > low; });
}

/// The lanes of `ridgeLevel`.
template <class Magnitude>
HWY_INLINE auto levelLanes(Vec<Magnitude> stored, bool squared, double scale) {
  if constexpr (std::is_integral_v<Magnitude>) {
    if (!squared) return stored;
    const auto nearest = hn::NearestInt(hn::Sqrt(hn::ConvertTo(Tag<float>(), stored)));
    return nearest - hn::VecFromMask(Tag<Magnitude>(), nearest * nearest < stored);
  } else {
    const auto real = squared ? hn::Sqrt(stored) : stored;
    return hn::DemoteTo(hn::Rebind<std::int32_t, Tag<double>>(), hn::Ceil(real * splat(scale)));
  }
}

template <class Magnitude>
int ridgeBinsRow(const Magnitude* ridges, int width, bool squared, double scale,
                 std::int32_t* bins) {
  constexpr int kChunk = 512;
  const Tag<Magnitude> d;
  const hn::Rebind<std::int32_t, Tag<Magnitude>> narrow;
  std::array<Magnitude, kChunk + kLanes<Magnitude>> packed;
  int total = 0;
  for (int first = 0; first < width; first += kChunk) {
    const int end = std::min(first + kChunk, width);
    int count = 0;
    for (int x = first; x < end; x += kLanes<Magnitude>) {
      readAhead(ridges + x);
      const auto stored = load(ridges + x);
      const auto isRidge =
          hn::And(stored > hn::Zero(d), hn::FirstN(d, std::min(end - x, kLanes<Magnitude>)));
      store(hn::Compress(stored, isRidge), packed.data() + count);
      count += static_cast<int>(hn::CountTrue(d, isRidge));
    }
    store(hn::Zero(d), packed.data() + count);
    for (int i = 0; i < count; i += kLanes<Magnitude>) {
      hn::StoreU(levelLanes<Magnitude>(load(packed.data() + i), squared, scale), narrow,
                 bins + total + i);
    }
    total += count;
  }
  for (int i = 0; i < total; ++i) bins[i] = RidgeBins::binOf(bins[i]);
  return total;
}

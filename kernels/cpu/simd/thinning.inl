// Thinning, by the rule in rules/thinning.hpp, and what hysteresis needs to know of the ridges.

template <class T>
HWY_INLINE auto ridgeLanes(const ThinningRows<T>& rows, int x) {
  using Magnitude = MagnitudeOf<T>;
  const auto gx = loadAs<Magnitude>(rows.gx + x);
  const auto gy = loadAs<Magnitude>(rows.gy + x);
  const auto across = hn::Abs(gx);
  const auto down = hn::Abs(gy);
  const auto slope = across * splat<Magnitude>(kTan22);
  const auto horizontal = down * splat<Magnitude>(kTanOne) < slope;
  const auto vertical = (down - across - across) * splat<Magnitude>(kTanOne) > slope;
  const auto rising = hn::Xor(gx < splat<Magnitude>(0), gy < splat<Magnitude>(0));

  const auto centre = load(rows.centre + x);
  const auto before = hn::IfThenElse(horizontal, load(rows.centre + x - 1), load(rows.above + x));
  const auto after = hn::IfThenElse(horizontal, load(rows.centre + x + 1), load(rows.below + x));
  const auto diagonal = hn::IfThenElse(rising, hn::Max(load(rows.above + x + 1), load(rows.below + x - 1)),
                                       hn::Max(load(rows.above + x - 1), load(rows.below + x + 1)));
  const auto straight = hn::Or(horizontal, vertical);
  const auto beaten = hn::And(straight, after > centre);
  return hn::AndNot(beaten, centre > hn::IfThenElse(straight, before, diagonal));
}

template <class T>
void thinRow(const ThinningRows<T>& shared, int width, MagnitudeOf<T>* ridges) {
  const ThinningRows<T> rows = shared;
  for (int x = 0; x < width; x += kLanes<MagnitudeOf<T>>) {
    store(hn::IfThenElseZero(ridgeLanes(rows, x), load(rows.centre + x)), ridges + x);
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

/// Sorts a row's pixels into bits. `ridgesIn(block)` is asked only where some magnitude passes.
template <class T, class RidgesIn>
HWY_INLINE void classify(const MagnitudeOf<T>* magnitudes, int width, RidgeBitRows<T> out, RidgesIn ridgesIn) {
  using Magnitude = MagnitudeOf<T>;
  const auto above = [magnitudes](Magnitude cut) {
    return [=](int x) HWY_ATTR { return load(magnitudes + x) > splat(cut); };
  };
  for (int block = 0; block < width; block += kBlockPixels) {
    std::uint64_t candidates = blockBits<Magnitude>(block, above(out.low));
    std::uint64_t strong = 0;
    if (candidates != 0) {
      candidates &= ridgesIn(block) & insideBits(block, width);
      strong = candidates & blockBits<Magnitude>(block, above(out.high));
    }
    *out.candidates++ = candidates;
    *out.strong++ = strong;
  }
}

template <class T>
void thinToBitsRow(const ThinningRows<T>& shared, int width, const RidgeBitRows<T>& out) {
  const ThinningRows<T> rows = shared;
  classify(rows.centre, width, out, [&](int block) HWY_ATTR {
    return blockBits<MagnitudeOf<T>>(block, [&](int x) HWY_ATTR { return ridgeLanes(rows, x); });
  });
}

template <class T>
void ridgesToBitsRow(const MagnitudeOf<T>* ridges, int width, const RidgeBitRows<T>& out) {
  classify(ridges, width, out, [](int /*block*/) { return ~std::uint64_t{0}; });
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
int ridgeBinsRow(const Magnitude* ridges, int width, bool squared, double scale, std::int32_t* bins) {
  constexpr int kChunk = 512;
  const Tag<Magnitude> d;
  const hn::Rebind<std::int32_t, Tag<Magnitude>> narrow;
  std::array<Magnitude, kChunk + kLanes<Magnitude>> packed;
  int total = 0;
  for (int first = 0; first < width; first += kChunk) {
    const int end = std::min(first + kChunk, width);
    int count = 0;
    for (int x = first; x < end; x += kLanes<Magnitude>) {
      const auto stored = load(ridges + x);
      const auto isRidge = hn::And(stored > hn::Zero(d), hn::FirstN(d, std::min(end - x, kLanes<Magnitude>)));
      store(hn::Compress(stored, isRidge), packed.data() + count);
      count += static_cast<int>(hn::CountTrue(d, isRidge));
    }
    store(hn::Zero(d), packed.data() + count);
    for (int i = 0; i < count; i += kLanes<Magnitude>) {
      hn::StoreU(levelLanes<Magnitude>(load(packed.data() + i), squared, scale), narrow, bins + total + i);
    }
    total += count;
  }
  for (int i = 0; i < total; ++i) bins[i] = RidgeBins::binOf(bins[i]);
  return total;
}

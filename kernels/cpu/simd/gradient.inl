// Sobel: down the columns into two rows of sums, then along them. Operations come in the order of
// the scalar rules in rules/gradient.hpp.

template <int Factor, class V>
HWY_INLINE V times(V lanes) {
  if constexpr (Factor == 1) return lanes;
  if constexpr (Factor == 2) return lanes + lanes;
  return lanes * splat<hn::TFromV<V>>(Factor);
}

template <int Aperture, int Offset = Aperture / 2, class At>
HWY_INLINE auto smoothLanes(At at) {
  constexpr int kTap = smoothingTap(Aperture, Offset);
  if constexpr (Offset == 0) {
    return times<kTap>(at(0));
  } else {
    return smoothLanes<Aperture, Offset - 1>(at) + times<kTap>(at(Offset) + at(-Offset));
  }
}

template <int Aperture, int Offset = Aperture / 2, class At>
HWY_INLINE auto deriveLanes(At at) {
  const auto term = times<derivativeTap(Aperture, Offset)>(at(Offset) - at(-Offset));
  if constexpr (Offset == 1) {
    return term;
  } else {
    return deriveLanes<Aperture, Offset - 1>(at) + term;
  }
}

template <int Aperture, class V>
HWY_INLINE V scaleLanes(V sum) {
  if constexpr (Aperture != 7) {
    return sum;
  } else if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
    return canonicalLanes(sum * splat(0.0625F));
  } else {
    return hn::ShiftRight<4>(sum + splat(7) + (hn::ShiftRight<4>(sum) & splat(1)));
  }
}

HWY_INLINE Vec<double> sumOfSquares(Vec<double> a, Vec<double> b) {
  return hn::MulAdd(a, a, b * b);
}

/// Both fit 16 bits, so one multiplication does.
HWY_INLINE Vec<std::int32_t> sumOfSquares(Vec<std::int32_t> a, Vec<std::int32_t> b) {
  const auto pairs = as<std::int16_t>((a & splat(0xFFFF)) | hn::ShiftLeft<16>(b));
  return pairwiseDot(pairs, pairs);
}

template <class T>
HWY_INLINE void magnitudeRow(const GradientOf<T>* gx, const GradientOf<T>* gy, bool squared,
                             int width, MagnitudeOf<T>* out) {
  using Magnitude = MagnitudeOf<T>;
  for (int x = 0; x < width; x += kLanes<Magnitude>) {
    const auto a = loadAs<Magnitude>(gx + x);
    const auto b = loadAs<Magnitude>(gy + x);
    auto sum = squared ? sumOfSquares(a, b) : hn::Abs(a) + hn::Abs(b);
    if constexpr (std::is_floating_point_v<T>) sum = hn::IfThenElseZero(hn::IsFinite(sum), sum);
    store(sum, out + x);
  }
}

template <int Aperture, class T, class Sum>
HWY_INLINE void sobelWith(const T* const* rows, int width, Lookahead next,
                          Sum* HWY_RESTRICT smoothed, Sum* HWY_RESTRICT derived,
                          GradientOf<T>* HWY_RESTRICT gx, GradientOf<T>* HWY_RESTRICT gy) {
  std::array<const T*, Aperture> window;  // A copy, which no store can alias.
  std::copy_n(rows - Aperture / 2, Aperture, window.begin());
  for (int x = 0; x < width; x += kLanes<Sum>) {
    next.ask(2, x, width);
    const auto at = [&](int i) HWY_ATTR { return loadAs<Sum>(window[Aperture / 2 + i] + x); };
    const auto derivative = deriveLanes<Aperture>(at);
    store(smoothLanes<Aperture>(at), smoothed + x);
    store(derivative, derived + x);
  }
  for (Sum* sums : {smoothed, derived}) {
    std::fill_n(sums - Aperture / 2, Aperture / 2, sums[0]);
    std::fill_n(sums + width, Aperture / 2, sums[width - 1]);
  }
  // Only aperture 7 outgrows the lanes of the first pass.
  using Lane = std::conditional_t<Aperture == 7, SobelSum<T>, Sum>;
  for (int x = 0; x < width; x += kLanes<Lane>) {
    next.ask(3, x, width);
    const auto along = [x](const Sum* sums) {
      return [=](int i) HWY_ATTR { return loadAs<Lane>(sums + x + i); };
    };
    store(canonicalLanes(scaleLanes<Aperture>(deriveLanes<Aperture>(along(smoothed)))), gx + x);
    store(canonicalLanes(scaleLanes<Aperture>(smoothLanes<Aperture>(along(derived)))), gy + x);
  }
}

template <class T, class Sum = PixelRows<T>::Sum>
void gradientRow(const T* const* rows, Sobel sobel, int width, Lookahead next, Sum* smoothed,
                 Sum* derived, GradientOf<T>* gx, GradientOf<T>* gy, MagnitudeOf<T>* magnitudes) {
  using Signed = std::conditional_t<sizeof(Sum) == 2, std::int16_t, SobelSum<T>>;
  withAperture(sobel.aperture, [&](auto aperture) HWY_ATTR {
    sobelWith<aperture()>(rows, width, next, reinterpret_cast<Signed*>(smoothed),
                          reinterpret_cast<Signed*>(derived), gx, gy);
  });
  magnitudeRow<T>(gx, gy, sobel.squared(), width, magnitudes);
}

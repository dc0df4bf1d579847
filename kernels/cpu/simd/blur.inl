// Gaussian blur: down the columns into sums, then along the sums.

/// The weighted sum of `at(-radius)` to `at(radius)`. Integers pair the equal taps; floats go in
/// order, as on the GPU.
template <class Sum, class Radius, class At>
HWY_INLINE Vec<Sum> weigh(const Sum* weights, Radius radius, At at) {
  if constexpr (std::is_floating_point_v<Sum>) {
    auto sum = splat(weights[radius]) * at(-radius);
    for (int i = 1 - radius; i <= radius; ++i) sum = sum + splat(weights[i]) * at(i);
    return sum;
  } else {
    auto sum = splat(weights[0]) * at(0);
    for (int i = 1; i <= radius; ++i) sum = sum + splat(weights[i]) * (at(i) + at(-i));
    return sum;
  }
}

template <class Radius>
HWY_INLINE Vec<float> weighAlong(const float* weights, Radius radius, const float* sums) {
  return canonicalLanes(weigh(weights, radius, [&](int i) HWY_ATTR { return load(sums + i); }));
}

/// The total for a 16-bit pixel needs 48 bits. Its upper and lower parts each fit a lane, and the
/// lower is what remains of the wrapped sum.
template <class Radius>
HWY_INLINE Vec<std::uint32_t> weighAlong(const std::uint32_t* weights, Radius radius,
                                         const std::uint32_t* sums) {
  const auto wrapped = weigh(weights, radius, [&](int i) HWY_ATTR { return load(sums + i); });
  const auto upper =
      weigh(weights, radius, [&](int i) HWY_ATTR { return hn::ShiftRight<16>(load(sums + i)); });
  const auto lower = wrapped - hn::ShiftLeft<16>(upper);
  return hn::ShiftRight<16>(upper + hn::ShiftRight<16>(lower) + splat(1U << 15));
}

/// For 8-bit pixels, each pair of sums serves an even and an odd pixel. The products are signed,
/// so the sums are moved down by 2^15 and the totals start that much higher.
template <class Radius>
HWY_INLINE Vec<std::uint16_t> weighAlong(const std::uint16_t* weights, Radius radius,
                                         const std::uint16_t* sums) {
  const auto twoTaps = [&](int first) HWY_ATTR {
    std::uint32_t both = 0;
    std::memcpy(&both, weights + first, sizeof both);
    return as<std::int16_t>(splat(both));
  };
  auto even = splat((1 << 23) + (1 << 15));
  auto odd = even;
  for (int i = -radius; i <= radius; i += 2) {
    const auto pairs = as<std::int16_t>(load(sums + i) ^ splat<std::uint16_t>(1 << 15));
    even = even + pairwiseDot(pairs, twoTaps(i));
    odd = odd + pairwiseDot(pairs, twoTaps(i - 1));
  }
  return as<std::uint16_t>(hn::ShiftRight<16>(even) | (odd & splat(0xFF << 16)));
}

template <class T, class Sum, class Radius>
HWY_INLINE void blurWith(const T* const* rows, const Taps& taps, Radius radius, int width,
                         Lookahead next, Sum* HWY_RESTRICT sums, T* HWY_RESTRICT out) {
  std::array<Sum, 2 * kMaxBlurRadius + 3> window;
  Sum* weights = window.data() + kMaxBlurRadius + 1;
  for (int i = 0; i <= radius + 1; ++i)
    weights[-i] = weights[i] = i <= radius ? static_cast<Sum>(taps.weights[i]) : 0;

  for (int x = 0; x < width; x += kLanes<Sum>) {
    next.ask(0, x, width);
    store(weigh(weights, radius, [&](int i) HWY_ATTR { return loadAs<Sum>(rows[i] + x); }),
          sums + x);
  }
  for (int i = 1; i <= radius; ++i) {
    sums[-i] = sums[reflect(-i, width)];
    sums[width - 1 + i] = sums[reflect(width - 1 + i, width)];
  }
  for (int x = 0; x < width; x += kLanes<Sum>) {
    next.ask(1, x, width);
    store(weighAlong(weights, radius, sums + x), out + x);
  }
}

template <class T, class Sum = PixelRows<T>::Sum>
void blurRow(const T* const* rows, const Taps& taps, int width, Lookahead next, Sum* sums, T* out) {
  // Known at compile time, the usual windows unroll and keep their weights in registers.
  if (taps.radius() == 2)
    return blurWith(rows, taps, std::integral_constant<int, 2>(), width, next, sums, out);
  if (taps.radius() == 4)
    return blurWith(rows, taps, std::integral_constant<int, 4>(), width, next, sums, out);
  blurWith(rows, taps, taps.radius(), width, next, sums, out);
}

// Gaussian blur: down the columns into sums, then along the sums.

/// The weighted sum of `at(-radius)` to `at(radius)`. Integers pair the equal taps; floats go in
/// order, as on the GPU.
template <class Sum, class Radius, class At>
HWY_INLINE Vec<Sum> weigh(const Sum* weights, Radius radius, At at) {
  if constexpr (std::is_floating_point_v<Sum>) {
    auto sum = splat(weights[radius]) * at(-radius);
    for (int i = 1 - radius; i <= radius; ++i) sum = sum + splat(weights[std::abs(i)]) * at(i);
    return sum;
  } else {
    auto sum = splat(weights[0]) * at(0);
    for (int i = 1; i <= radius; ++i) sum = sum + splat(weights[i]) * (at(i) + at(-i));
    return sum;
  }
}

template <class T, class Sum, class Radius>
HWY_INLINE void blurWith(const T* const* rows, const Taps& taps, Radius radius, int width,
                         Sum* HWY_RESTRICT sums, T* HWY_RESTRICT out) {
  std::array<Sum, kMaxBlurRadius + 1> weights;
  for (int i = 0; i <= radius; ++i) weights[i] = static_cast<Sum>(taps.weights[i]);

  for (int x = 0; x < width; x += kLanes<Sum>) {
    store(weigh(weights.data(), radius, [&](int i) HWY_ATTR { return loadAs<Sum>(rows[i] + x); }), sums + x);
  }
  for (int i = 1; i <= radius; ++i) {
    sums[-i] = sums[reflect(-i, width)];
    sums[width - 1 + i] = sums[reflect(width - 1 + i, width)];
  }
  for (int x = 0; x < width; x += kLanes<Sum>) {
    const auto whole = weigh(weights.data(), radius, [&](int i) HWY_ATTR { return load(sums + x + i); });
    if constexpr (std::is_floating_point_v<T>) {
      store(canonicalLanes(whole), out + x);
    } else {
      // The total needs three times the pixel's bits. Its upper and lower parts each fit a lane,
      // and the lower is what remains of the wrapped sum.
      constexpr int kBits = 8 * sizeof(T);
      const auto upper = weigh(weights.data(), radius, [&](int i) HWY_ATTR { return hn::ShiftRight<kBits>(load(sums + x + i)); });
      const auto lower = whole - hn::ShiftLeft<kBits>(upper);
      store(hn::ShiftRight<kBits>(upper + hn::ShiftRight<kBits>(lower) + splat<Sum>(1 << (kBits - 1))), out + x);
    }
  }
}

template <class T, class Sum = typename PixelRows<T>::Sum>
void blurRow(const T* const* rows, const Taps& taps, int width, Sum* sums, T* out) {
  // Known at compile time, the usual window unrolls and keeps its weights in registers.
  if (taps.radius() == 2) return blurWith(rows, taps, std::integral_constant<int, 2>(), width, sums, out);
  blurWith(rows, taps, taps.radius(), width, sums, out);
}

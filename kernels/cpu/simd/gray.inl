// RGB to gray.

/// A vector whose every 16-byte block holds the next 12 bytes: four 8-bit or two 16-bit pixels.
HWY_INLINE Vec<std::uint8_t> loadTwelvesOf(const void* rgb) {
  const Tag<std::uint32_t> d;
  HWY_ALIGN static constexpr std::array<std::int32_t, 16> kWords{0, 1, 2, 2, 3, 4,  5,  5,
                                                                 6, 7, 8, 8, 9, 10, 11, 11};
  const auto words = as<std::uint32_t>(load(static_cast<const std::uint8_t*>(rgb)));
  return as<std::uint8_t>(hn::TableLookupLanes(words, hn::SetTableIndices(d, kWords.data())));
}

using BytePattern = std::array<std::uint8_t, 16>;
constexpr std::uint8_t kZero = 0x80;

/// Rearranges the bytes of each block.
HWY_INLINE Vec<std::uint8_t> pickBytes(Vec<std::uint8_t> bytes, const BytePattern& pattern) {
  return hn::TableLookupBytesOr0(bytes, hn::LoadDup128(Tag<std::uint8_t>(), pattern.data()));
}

/// Asks for the source well ahead: one core's hardware prefetcher does not fill the memory bus.
HWY_INLINE void prefetchAhead(const void* address) {
  constexpr int kDistance = 2048;
  __builtin_prefetch(static_cast<const char*>(address) + kDistance);
}

HWY_INLINE void grayLanes(const std::uint8_t* rgb, GrayRule rule, int width, std::uint8_t* out) {
  HWY_ALIGN static constexpr BytePattern kRedGreen{0, kZero, 1, kZero, 3, kZero, 4,  kZero,
                                                   6, kZero, 7, kZero, 9, kZero, 10, kZero};
  HWY_ALIGN static constexpr BytePattern kBlue{2, kZero, kZero, kZero, 5,  kZero, kZero, kZero,
                                               8, kZero, kZero, kZero, 11, kZero, kZero, kZero};
  const auto redGreen = splatPair(rule.red, rule.green);
  const auto blue = splatPair(rule.blue, 0);
  const auto half = splat<std::int32_t>(GrayRule::kOne / 2);
  for (int x = 0; x < width; x += kLanes<std::int32_t>) {
    const std::uint8_t* from = rgb + std::ptrdiff_t{3} * x;
    prefetchAhead(from);
    const auto pixels = loadTwelvesOf(from);
    const auto sum = pairwiseDot(as<std::int16_t>(pickBytes(pixels, kRedGreen)), redGreen) +
                     pairwiseDot(as<std::int16_t>(pickBytes(pixels, kBlue)), blue) + half;
    store(hn::ShiftRight<GrayRule::kFractionBits>(sum), out + x);
  }
}

HWY_INLINE void grayLanes(const std::uint16_t* rgb, GrayRule rule, int width, std::uint16_t* out) {
  const Tag<std::uint16_t> d;
  const hn::Half<Tag<std::uint16_t>> half;
  const auto weigh = [&](auto r, auto g, auto b) HWY_ATTR {
    const auto wide = [](auto lanes) HWY_ATTR { return hn::PromoteTo(Tag<std::uint32_t>(), lanes); };
    return hn::ShiftRight<GrayRule::kFractionBits>(wide(r) * splat(rule.red) + wide(g) * splat(rule.green) +
                                                   wide(b) * splat(rule.blue) + splat(GrayRule::kOne / 2));
  };
  for (int x = 0; x < width; x += kLanes<std::uint16_t>) {
    Vec<std::uint16_t> r;
    Vec<std::uint16_t> g;
    Vec<std::uint16_t> b;
    hn::LoadInterleaved3(d, rgb + std::ptrdiff_t{3} * x, r, g, b);
    store(weigh(hn::LowerHalf(half, r), hn::LowerHalf(half, g), hn::LowerHalf(half, b)), out + x);
    store(weigh(hn::UpperHalf(half, r), hn::UpperHalf(half, g), hn::UpperHalf(half, b)), out + x + kLanes<std::uint32_t>);
  }
}

template <class T>
void grayRow(const T* rgb, GrayRule rule, int width, T* out) {
  if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) == 1 || rule.isWeighted()) return grayLanes(rgb, rule, width, out);
  }
  for (int x = 0; x < width; ++x, rgb += 3) out[x] = rule(rgb[0], rgb[1], rgb[2]);
}

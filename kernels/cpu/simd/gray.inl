// RGB to gray.

/// A vector whose every 16-byte block holds the next 12 bytes, which are four pixels. With `Last`,
/// the load ends where they do, since the row may end there too.
template <bool Last>
HWY_INLINE Vec<std::uint8_t> loadTwelvesOf(const std::uint8_t* rgb) {
  const Tag<std::uint32_t> d;
  constexpr int kEarly = Last ? kLanes<std::uint32_t> / 4 : 0;
  HWY_ALIGN static constexpr auto kWords = [] {
    std::array<std::int32_t, kLanes<std::uint32_t>> words{};
    for (int i = 0; i < kLanes<std::uint32_t>; ++i)
      words[i] = kEarly + i / 4 * 3 + std::min(i % 4, 2);
    return words;
  }();
  const auto words = as<std::uint32_t>(load(rgb - std::ptrdiff_t{4} * kEarly));
  return as<std::uint8_t>(hn::TableLookupLanes(words, hn::SetTableIndices(d, kWords.data())));
}

using BytePattern = std::array<std::uint8_t, 16>;
constexpr std::uint8_t kZero = 0x80;

/// Rearranges the bytes of each block.
HWY_INLINE Vec<std::uint8_t> pickBytes(Vec<std::uint8_t> bytes, const BytePattern& pattern) {
  return hn::TableLookupBytesOr0(bytes, hn::LoadDup128(Tag<std::uint8_t>(), pattern.data()));
}

/// Stores byte 0 of every lane, then byte 1 of every lane, and so on.
HWY_INLINE void storeBytesOfFour(Vec<std::int32_t> lanes, std::uint8_t* out) {
  HWY_ALIGN static constexpr BytePattern kTransposed{0, 4, 8,  12, 1, 5, 9,  13,
                                                     2, 6, 10, 14, 3, 7, 11, 15};
  constexpr int kBlocks = kLanes<std::int32_t> / 4;
  HWY_ALIGN static constexpr auto kOrder = [] {
    std::array<std::int32_t, kLanes<std::int32_t>> order{};
    for (int i = 0; i < kLanes<std::int32_t>; ++i) order[i] = i % kBlocks * 4 + i / kBlocks;
    return order;
  }();
  const auto words = as<std::int32_t>(pickBytes(as<std::uint8_t>(lanes), kTransposed));
  store(as<std::uint8_t>(
            hn::TableLookupLanes(words, hn::SetTableIndices(Tag<std::int32_t>(), kOrder.data()))),
        out);
}

/// Asks for the source well ahead: one core's hardware prefetcher does not fill the memory bus.
HWY_INLINE void prefetchAhead(const void* address) {
  constexpr int kDistance = 2048;
  __builtin_prefetch(static_cast<const char*>(address) + kDistance);
}

/// Calls `afterBlock(x)` as each block is done.
template <class AfterBlock>
HWY_INLINE void grayBlocks(const std::uint8_t* rgb, GrayRule rule, int width, std::uint8_t* out,
                           AfterBlock afterBlock) {
  HWY_ALIGN static constexpr BytePattern kRedGreen{0, kZero, 1, kZero, 3, kZero, 4,  kZero,
                                                   6, kZero, 7, kZero, 9, kZero, 10, kZero};
  HWY_ALIGN static constexpr BytePattern kBlue{2, kZero, kZero, kZero, 5,  kZero, kZero, kZero,
                                               8, kZero, kZero, kZero, 11, kZero, kZero, kZero};
  const auto redGreen = splatPair(rule.red, rule.green);
  const auto blue = splatPair(rule.blue, 0);
  const auto half = splat<std::int32_t>(GrayRule::kOne / 2);
  const auto sumsOf = [&](Vec<std::uint8_t> pixels) HWY_ATTR {
    return pairwiseDot(as<std::int16_t>(pickBytes(pixels, kRedGreen)), redGreen) +
           pairwiseDot(as<std::int16_t>(pickBytes(pixels, kBlue)), blue) + half;
  };
  constexpr std::ptrdiff_t kStep = std::ptrdiff_t{3} * kLanes<std::int32_t>;
  for (int block = 0; block < width; block += kBlockPixels) {
    for (int x = block; x < block + kBlockPixels; x += kLanes<std::uint8_t>) {
      const std::uint8_t* from = rgb + std::ptrdiff_t{3} * x;
      for (int byte = 0; byte < 4 * kStep; byte += 64) prefetchAhead(from + byte);
      // Each result is the eight bits from bit 15 up.
      storeBytesOfFour(
          hn::ShiftRight<15>(sumsOf(loadTwelvesOf<false>(from))) |
              (hn::ShiftRight<7>(sumsOf(loadTwelvesOf<false>(from + kStep))) & splat(0xFF << 8)) |
              (hn::ShiftLeft<1>(sumsOf(loadTwelvesOf<false>(from + 2 * kStep))) &
               splat(0xFF << 16)) |
              hn::AndNot(splat(0xFFFFFF),
                         hn::ShiftLeft<9>(sumsOf(loadTwelvesOf<true>(from + 3 * kStep)))),
          out + x);
    }
    afterBlock(block);
  }
}

HWY_INLINE void grayLanes(const std::uint8_t* rgb, GrayRule rule, int width, std::uint8_t* out) {
  grayBlocks(rgb, rule, width, out, [](int /*block*/) {});
}

void grayAndCountRow(const std::uint8_t* rgb, GrayRule rule, int width, std::uint8_t* out,
                     ByteCounts& counts) {
  // Counting lags, so that the bytes that it reads have been stored.
  constexpr int kLag = 2 * kBlockPixels;
  int counted = 0;
  grayBlocks(rgb, rule, width, out, [&](int block) {
    if (block < kLag) return;
    countBytes(out + counted, kBlockPixels, counts);
    counted += kBlockPixels;
  });
  countBytes(out + counted, width - counted, counts);
}

/// Three words hold two pixels. Samples are made signed for the dot products, which lowers each
/// result by half of the range, as the weights sum to one.
HWY_INLINE void grayLanes(const std::uint16_t* rgb, GrayRule rule, int width, std::uint16_t* out) {
  const auto signs = splatPair(0x8000, 0x8000);
  const auto half = splat<std::int32_t>(GrayRule::kOne / 2);
  const auto weigh = [&](auto pairs, std::uint32_t first, std::uint32_t second) HWY_ATTR {
    return pairwiseDot(as<std::int16_t>(pairs) ^ signs, splatPair(first, second));
  };
  for (int x = 0; x < width; x += kLanes<std::uint16_t>) {
    const std::uint16_t* from = rgb + std::ptrdiff_t{3} * x;
    for (int sample = 0; sample < 3 * kLanes<std::uint16_t>; sample += 32)
      prefetchAhead(from + sample);
    Vec<std::uint32_t> redGreen;
    Vec<std::uint32_t> blueRed;
    Vec<std::uint32_t> greenBlue;
    hn::LoadInterleaved3(Tag<std::uint32_t>(), reinterpret_cast<const std::uint32_t*>(from),
                         redGreen, blueRed, greenBlue);
    const auto even = weigh(redGreen, rule.red, rule.green) + weigh(blueRed, rule.blue, 0) + half;
    const auto odd = weigh(blueRed, 0, rule.red) + weigh(greenBlue, rule.green, rule.blue) + half;
    const auto both = hn::OddEven(as<std::int16_t>(hn::ShiftLeft<1>(odd)),
                                  as<std::int16_t>(hn::ShiftRight<15>(even)));
    store(as<std::uint16_t>(both ^ signs), out + x);
  }
}

template <class T>
void grayRow(const T* rgb, GrayRule rule, int width, T* out) {
  if constexpr (std::is_integral_v<T>) {
    if (sizeof(T) == 1 || rule.isWeighted()) return grayLanes(rgb, rule, width, out);
  }
  for (int x = 0; x < width; ++x, rgb += 3) out[x] = rule(rgb[0], rgb[1], rgb[2]);
}

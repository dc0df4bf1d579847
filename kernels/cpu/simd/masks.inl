// Masks as bytes and as bits.

template <class T>
void maskRow(const T* values, float level, Foreground foreground, int width, std::uint8_t* out) {
  const bool bright = foreground == Foreground::Bright;
  if constexpr (std::is_floating_point_v<T>) {
    for (int x = 0; x < width; x += kLanes<T>) {
      const auto chosen =
          bright ? load(values + x) > splat(level) : load(values + x) <= splat(level);
      store(hn::IfThenElseZero(hn::RebindMask(Tag<std::int32_t>(), chosen), splat(255)), out + x);
    }
  } else {
    constexpr T kGreatest = std::numeric_limits<T>::max();
    if (!(level >= 0 && level < kGreatest)) {
      std::fill_n(out, width, isForeground(0, level, foreground) ? 255 : 0);
      return;
    }
    const auto cut = splat(static_cast<T>(level));
    const auto aboveCut = splat<T>(bright ? 255 : 0);
    const auto upToCut = splat<T>(bright ? 0 : 255);
    for (int x = 0; x < width; x += kLanes<T>) {
      readAhead(values + x);
      store(hn::IfThenElse(load(values + x) > cut, aboveCut, upToCut), out + x);
    }
  }
}

bool spreadRow(const std::uint64_t* above, const std::uint64_t* below,
               const std::uint64_t* candidates, int words, std::uint64_t* edges) {
  const Tag<Word> d;
  const auto column = [&](int i)
                          HWY_ATTR { return load(above + i) | load(edges + i) | load(below + i); };
  auto added = hn::Zero(d);
  // Loaded before the store that it overlaps, which would otherwise stall it.
  auto left = column(-1);
  for (int i = 0; i < words; i += kLanes<Word>) {
    const auto known = load(edges + i);
    const auto near = column(i);
    const auto reached = near | hn::ShiftLeft<1>(near) | hn::ShiftRight<1>(near) |
                         hn::ShiftRight<63>(left) | hn::ShiftLeft<63>(column(i + 1));
    left = column(i + kLanes<Word> - 1);
    auto open = load(candidates + i);
    auto grown = reached & open;
    // A carry runs to the end of each run upward; doubling steps cover a short way downward.
    grown = grown | hn::AndNot(open + grown, open);
    grown = grown | (hn::ShiftRight<1>(grown) & open);
    open = open & hn::ShiftRight<1>(open);
    grown = grown | (hn::ShiftRight<2>(grown) & open);
    open = open & hn::ShiftRight<2>(open);
    grown = grown | (hn::ShiftRight<4>(grown) & open);
    store(grown, edges + i);
    added = added | (grown ^ known);
  }
  return !hn::AllTrue(d, added == hn::Zero(d));
}

std::uint64_t bitsToBytesRow(const std::uint64_t* bits, int words, std::uint8_t* out) {
  const Tag<std::uint8_t> d;
  std::uint64_t count = 0;
  for (int i = 0; i < words; ++i, out += kBlockPixels) {
    count += hwy::PopCount(bits[i]);
    for (int x = 0; x < kBlockPixels; x += kLanes<std::uint8_t>) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(bits + i) + x / 8;
      store(hn::VecFromMask(d, hn::LoadMaskBits(d, bytes)), out + x);
    }
  }
  return count;
}

void bytesToBitsRow(const std::uint8_t* bytes, int width, std::uint64_t* out) {
  const auto isSet = [bytes](int x) HWY_ATTR { return load(bytes + x) != splat<std::uint8_t>(0); };
  for (int block = 0; block < width; block += kBlockPixels) {
    *out++ = blockBits<std::uint8_t>(block, isSet) & insideBits(block, width);
  }
}

void paintRow(const Band& band, const Word* row, const std::int32_t* labels, std::int32_t* out) {
  const hn::CappedTag<std::int32_t, 8> d;
  constexpr int kStep = static_cast<int>(hn::MaxLanes(d));
  // For each pattern of run starts, how many have been passed at each pixel.
  HWY_ALIGN static constexpr auto kStartsPassed = [] {
    std::array<std::array<std::int32_t, kStep>, 1 << kStep> table{};
    for (unsigned starts = 0; starts < table.size(); ++starts) {
      for (int x = 0; x < kStep; ++x)
        table[starts][x] = std::min(std::popcount(starts & ((2U << x) - 1)), kStep - 1);
    }
    return table;
  }();
  const std::int32_t* current = labels - 1;
  for (int word = 0; word < band.words; ++word, out += kBlockPixels) {
    const Word starts = band.starts(word);
    const Word pixels = row[word];
    if (starts == 0 && (pixels == 0 || ~pixels == 0)) {
      const auto same = splat(pixels == 0 ? 0 : *current);
      for (int x = 0; x < kBlockPixels; x += kLanes<std::int32_t>) store(same, out + x);
      continue;
    }
    for (int x = 0; x < kBlockPixels; x += kStep) {
      const Word pattern = starts >> x & ((1U << kStep) - 1);
      const Word set = pixels >> x;
      const auto chosen = hn::TableLookupLanes(
          hn::LoadU(d, current), hn::SetTableIndices(d, kStartsPassed[pattern].data()));
      hn::StoreU(hn::IfThenElseZero(
                     hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&set)), chosen),
                 d, out + x);
      current += std::popcount(pattern);
    }
  }
}

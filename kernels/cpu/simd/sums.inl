// Running totals along a row.

/// Each lane plus all those before it.
template <class Sum, int Gap = 1>
HWY_INLINE Vec<Sum> upToEachLane(Vec<Sum> values) {
  if constexpr (Gap >= kLanes<Sum>) {
    return values;
  } else {
    const Tag<Sum> d;
    const auto earlier = (hn::Iota(d, 0) - splat<Sum>(Gap)) & splat<Sum>(kLanes<Sum> - 1);
    const auto moved = hn::TableLookupLanes(values, hn::IndicesFromVec(d, earlier));
    return upToEachLane<Sum, 2 * Gap>(values + hn::IfThenZeroElse(hn::FirstN(d, Gap), moved));
  }
}

template <class Sum>
void totalsRow(const Sum* values, int width, Sum start, Sum* totals) {
  const auto lastLane = hn::IndicesFromVec(Tag<Sum>(), splat<Sum>(kLanes<Sum> - 1));
  auto before = splat(start);
  for (int x = 0; x < width; x += kLanes<Sum>) {
    const auto upTo = upToEachLane<Sum>(load(values + x));
    store(before + upTo, totals + x);
    before = before + hn::TableLookupLanes(upTo, lastLane);
  }
}

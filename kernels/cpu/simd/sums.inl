// Running totals along a row.

/// Adds to each lane all those before it, and returns the sum of all in every lane. Moving lanes
/// between 16-byte blocks is slow, so that is done as seldom as can be.
template <class Word>
HWY_INLINE Vec<Word> addUpLanes(Vec<Word>& values) {
  const Tag<Word> d;
  constexpr int kPerBlock = 16 / sizeof(Word);
  if constexpr (kPerBlock > 2) values = values + hn::ShiftLeftBytes<4>(d, values);
  values = values + hn::ShiftLeftBytes<8>(d, values);
  auto all = hn::Broadcast<kPerBlock - 1>(values);
  for (int gap = kPerBlock; gap < kLanes<Word>; gap *= 2) {
    const auto lanes = hn::Iota(d, 0);
    const auto other = hn::TableLookupLanes(all, hn::IndicesFromVec(d, lanes ^ splat<Word>(gap)));
    values = values + hn::IfThenElseZero(hn::TestBit(lanes, splat<Word>(gap)), other);
    all = all + other;
  }
  return all;
}

template <class Sums, class Column = Sums::Column, class Word = Sums::Word>
void totalsRow(const Column* columns, const Column* squares, int width, Word start, Word* totals) {
  auto before = splat(start);
  for (int x = 0; x < width; x += kLanes<Word>) {
    auto words = loadAs<Word>(columns + x);
    if constexpr (Sums::kIsPacked) words = hn::ShiftLeft<32>(words) | loadAs<Word>(squares + x);
    const auto all = addUpLanes<Word>(words);
    store(before + words, totals + x);
    before = before + all;
  }
}

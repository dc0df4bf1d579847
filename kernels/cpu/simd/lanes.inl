// Small helpers on vectors of any lane type.

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<T>()));

template <class T>
HWY_INLINE Vec<T> splat(T value) {
  return hn::Set(Tag<T>(), value);
}

template <class T>
HWY_INLINE Vec<T> load(const T* from) {
  return hn::LoadU(Tag<T>(), from);
}

/// Fills a vector of Wide from as many narrower values.
template <class Wide, class T>
HWY_INLINE Vec<Wide> loadAs(const T* from) {
  if constexpr (std::is_same_v<Wide, T>) {
    return load(from);
  } else {
    return hn::PromoteTo(Tag<Wide>(), hn::LoadU(hn::Rebind<T, Tag<Wide>>(), from));
  }
}

/// Stores lanes whose values fit in T, which may be narrower or a float.
template <class T, class V>
HWY_INLINE void store(V vector, T* to) {
  using Lane = hn::TFromV<V>;
  const hn::Rebind<T, Tag<Lane>> narrow;
  if constexpr (std::is_same_v<Lane, T>) {
    hn::StoreU(vector, narrow, to);
  } else if constexpr (std::is_floating_point_v<T>) {
    hn::StoreU(hn::ConvertTo(narrow, vector), narrow, to);
  } else {
    hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(Tag<std::make_signed_t<Lane>>(), vector)), narrow,
               to);
  }
}

template <class T, class V>
HWY_INLINE Vec<T> as(V vector) {
  return hn::BitCast(Tag<T>(), vector);
}

template <class T>
HWY_INLINE std::uint64_t bitsOf(hn::Mask<Tag<T>> mask) {
  // Exactly as wide as the store, or it would not stay in a register.
  hwy::UnsignedFromSize<ceilDiv(kLanes<T>, 8)> bits = 0;
  hn::StoreMaskBits(Tag<T>(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  // GCC is known to spill a 16-bit AVX-512 mask, and read it back wider without clearing the rest.
  asm("" : "+r"(bits));
  return bits;
}

/// Pairs of 16-bit lanes times pairs of weights, summed into 32-bit lanes.
HWY_INLINE Vec<std::int32_t> pairwiseDot(Vec<std::int16_t> pairs, Vec<std::int16_t> weights) {
  const Tag<std::int32_t> d;
  auto odd = hn::Zero(d);
  const auto even = hn::ReorderWidenMulAccumulate(d, pairs, weights, hn::Zero(d), odd);
  return hn::RearrangeToOddPlusEven(even, odd);
}

HWY_INLINE Vec<std::int16_t> splatPair(std::uint32_t first, std::uint32_t second) {
  return as<std::int16_t>(splat<std::uint32_t>((first & 0xFFFFU) | second << 16));
}

template <class V>
HWY_INLINE V canonicalLanes(V vector) {
  if constexpr (std::is_same_v<hn::TFromV<V>, float>) {
    return hn::IfThenElse(hn::IsNaN(vector), splat(kNaN), vector);
  } else {
    return vector;
  }
}

/// The bits of a block's word that lie inside the image.
HWY_INLINE std::uint64_t insideBits(int block, int width) {
  return width - block >= kBlockPixels ? ~std::uint64_t{0}
                                       : (std::uint64_t{1} << (width - block)) - 1;
}

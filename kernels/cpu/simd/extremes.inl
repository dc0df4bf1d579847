// The greatest pixels within groups, each of which is one 16-byte block of a vector.

template <class T>
void groupEndsRow(const T* line, int also, int width, T* toEnd, T* fromStart) {
  const Tag<T> d;
  for (int x = 0; x < width; x += kLanes<T>) {
    auto after = hn::Max(load(line + x), load(line + x + also));
    auto before = after;
    const auto reach = [&]<int Bytes>() HWY_ATTR {
      if constexpr (Bytes >= sizeof(T)) {
        after = hn::Max(after, hn::ShiftRightBytes<Bytes>(d, after));
        before = hn::Max(before, hn::ShiftLeftBytes<Bytes>(d, before));
      }
    };
    reach.template operator()<1>();
    reach.template operator()<2>();
    reach.template operator()<4>();
    reach.template operator()<8>();
    store(after, toEnd + x);
    store(before, fromStart + x);
  }
}

template <class T>
void joinGroupsRow(const T* toEnd, const T* cores, const T* fromStart, T flip, int width, T* out) {
  std::array<std::uint8_t, kLanes<std::uint8_t>> places{};
  for (std::size_t byte = 0; byte < places.size(); ++byte)
    places[byte] = byte / kGroupBytes * sizeof(T) + byte % sizeof(T);
  const auto ofOwnGroup = as<T>(load(places.data()));
  for (int x = 0; x < width; x += kLanes<T>, cores += places.size() / kGroupBytes) {
    const auto core = hn::TableLookupBytes(hn::LoadDup128(Tag<T>(), cores), ofOwnGroup);
    store(hn::Max(core, hn::Max(load(toEnd + x), load(fromStart + x))) ^ splat(flip), out + x);
  }
}

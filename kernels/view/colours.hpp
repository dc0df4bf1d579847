#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/host_device.hpp"

namespace limen {

/// 0xAARRGGBB, as QImage keeps it.
using Colour = std::uint32_t;

constexpr Colour kOpaque = 0xFF000000;

enum class ColourMap : std::uint8_t {
  Gray,
  Inverted,
  Viridis,
  Inferno,
  Diverging,
  Wheel,
  Agreement,
  Fates
};

/// `share` of the second colour, out of 256.
LIMEN_HD Colour mix(Colour first, Colour second, std::uint32_t share) {
  const auto channels = [&](Colour mask) {
    return ((first & mask) * (256 - share) + (second & mask) * share) >> 8 & mask;
  };
  return kOpaque | channels(0xFF00FF) | channels(0x00FF00);
}

/// `level` runs from 0 to 255.
LIMEN_HD Colour colourOf(ColourMap map, std::uint32_t level) {
  if (map <= ColourMap::Inverted)
    return kOpaque | (map == ColourMap::Gray ? level : 255 - level) * 0x010101;
  if (map == ColourMap::Agreement) {
    // Neither, missed, extra and both.
    constexpr Colour kMissed = 0xFF2F9BFF;
    constexpr Colour kExtra = 0xFFFFA51F;
    if (level < 128) return level < 43 ? kOpaque : kMissed;
    return level < 213 ? kExtra : 0xFFE8E8E8;
  }
  if (map == ColourMap::Fates) {
    // Below low, suppressed, dropped, rescued, strong, and the front of a wave.
    static constexpr Colour kFates[] = {0x101216, 0x454B55, 0x2F9BFF, 0xFFA51F, 0xFFFFFF, 0xFF3D8B};
    return kOpaque | kFates[(level + 25) / 51];
  }
  static constexpr Colour kStops[4][9] = {
      {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725},
      {0x000004, 0x210C4A, 0x57106E, 0x8A226A, 0xBC3754, 0xE45A31, 0xF98E09, 0xF9CB35, 0xFCFFA4},
      {0xB8E4FF, 0x62B0EE, 0x2E78BC, 0x20466E, 0x141414, 0x6A3A18, 0xB4641C, 0xEC9A3C, 0xFFDCA0},
      {0xF0625A, 0xF0A43C, 0xDCD850, 0x6CC870, 0x3CC4CC, 0x4C8CEC, 0x9468E4, 0xD860B8, 0xF0625A}};
  const Colour* stops = kStops[static_cast<int>(map) - static_cast<int>(ColourMap::Viridis)];
  return mix(stops[level / 32], stops[level / 32 + 1], level % 32 * 8);
}

/// Consecutive labels lie far apart on the wheel.
LIMEN_HD Colour colourOfLabel(std::uint32_t label) {
  return label == 0 ? kOpaque : colourOf(ColourMap::Wheel, label * 97 % 256);
}

}  // namespace limen

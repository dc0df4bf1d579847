#pragma once

#include <cstdint>
#include <string_view>

namespace limen {

/// FNV-1a, which unlike std::hash is the same on every machine.
constexpr std::uint64_t stableHash(std::string_view text, std::uint64_t hash = 0xCBF29CE484222325) {
  for (const unsigned char letter : text) hash = (hash ^ letter) * 0x100000001B3;
  return hash;
}

}  // namespace limen

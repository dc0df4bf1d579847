#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <format>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>

namespace limen {

/// Each item as `pattern` writes it, with `separator` between them.
template <std::ranges::input_range Items>
std::string joined(const Items& items, std::string_view separator,
                   std::format_string<const std::ranges::range_value_t<Items>&> pattern = "{}") {
  std::string text;
  for (std::string_view gap; const auto& item : items) {
    text += std::exchange(gap, separator);
    text += std::format(pattern, item);
  }
  return text;
}

/// The fewest digits that read back as the same number. Plain `{}` would write 100000 as 1e+05.
inline std::string exactNumber(double number) {
  const double size = std::abs(number);
  if (size < 1e-4 || size >= 1e16) return std::format("{}", number);
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr};
}

}  // namespace limen

#include "core/files/csv.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <format>
#include <memory>

namespace limen {

bool isAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 128; });
}

std::string csvPlace(std::string_view input, int page, const Position& position) {
  const auto counted = [](int number) { return number > 0 ? std::to_string(number) : ""; };
  return std::format("{},{},{},{},{},{}", csvText(input), counted(page), counted(position.series),
                     csvText(position.channel), counted(position.z), counted(position.time));
}

std::string csvText(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  // File names need not be UTF-8.
  const std::unique_ptr<char, decltype(&g_free)> valid(
      g_utf8_make_valid(std::string(text).c_str(), std::ssize(text)), g_free);
  for (const char letter : std::string_view(valid.get()))
    field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

std::string csvNumber(double number) {
  if (std::isnan(number)) return {};
  if (std::abs(number) < 0x1p53 && number == std::trunc(number))
    return std::to_string(static_cast<std::int64_t>(number));
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 7).ptr};
}

}  // namespace limen

#include "core/files/csv.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

namespace limen {

std::string csvText(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

std::string csvNumber(double number) {
  if (std::isnan(number)) return {};
  if (std::abs(number) < 0x1p53 && number == std::trunc(number))
    return fmt::format_int(static_cast<std::int64_t>(number)).str();
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::general, 7).ptr};
}

}  // namespace limen

#include "core/stage/parameter.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <format>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace limen {

std::string Parameter::accepted() const {
  if (isChoice()) return joined(choices, ", ");
  std::string text = allowsAuto ? "auto, or " : "";
  const std::string least = exactNumber(minimum);
  const std::string most = exactNumber(maximum);
  if (odd)
    return text + (minimum == 0 ? std::format("0, or an odd number up to {}", most)
                                : std::format("an odd number from {} to {}", least, most));
  text += whole ? "a whole number" : "a number";
  if (std::isfinite(maximum)) return text + std::format(" from {} to {}", least, most);
  return std::isfinite(minimum) ? text + std::format(" from {} up", least) : text;
}

std::string Parameter::format(Setting setting) const {
  if (!setting) return "auto";
  return isChoice() ? std::string(choices.at(static_cast<std::size_t>(*setting)))
                    : exactNumber(*setting);
}

Setting Parameter::parse(std::string_view text, std::string_view stage) const {
  if (isChoice()) {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end()) throwUnknown(std::format("{}.{}", stage, key), text, choices);
    return static_cast<double>(found - choices.begin());
  }
  if (allowsAuto && text == "auto") return std::nullopt;
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool isNumber =
      error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
  if (!isNumber || number < minimum || number > maximum ||
      (whole && number != std::floor(number)) ||
      (odd && number != 0 && std::fmod(number, 2) == 0)) {
    const bool comma = text.contains(',');
    throw UsageError(std::format("{}.{} cannot be '{}': use {}{}", stage, key, text, accepted(),
                                 comma ? ", with a decimal point and no comma" : ""));
  }
  return number + 0.0;  // Not -0, which would print and hash differently.
}

}  // namespace limen

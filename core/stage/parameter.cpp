#include "core/stage/parameter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/errors.hpp"

namespace limen {

std::string Parameter::accepted() const {
  if (isChoice()) return fmt::format("{}", fmt::join(choices, ", "));
  std::string text = allowsAuto ? "auto, or " : "";
  if (odd)
    return text + (minimum == 0 ? fmt::format("0, or an odd number up to {}", maximum)
                                : fmt::format("an odd number from {} to {}", minimum, maximum));
  text += whole ? "a whole number" : "a number";
  if (std::isfinite(maximum)) return text + fmt::format(" from {} to {}", minimum, maximum);
  return std::isfinite(minimum) ? text + fmt::format(" from {} up", minimum) : text;
}

std::string Parameter::format(Setting setting) const {
  if (!setting) return "auto";
  return isChoice() ? std::string(choices.at(static_cast<std::size_t>(*setting)))
                    : fmt::format("{}", *setting);
}

Setting Parameter::parse(std::string_view text, std::string_view stage) const {
  if (isChoice()) {
    const auto found = std::find(choices.begin(), choices.end(), text);
    if (found == choices.end()) throwUnknown(fmt::format("{}.{}", stage, key), text, choices);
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
    const bool comma = text.find(',') != std::string_view::npos;
    throw UsageError(fmt::format("{}.{} cannot be '{}': use {}{}", stage, key, text, accepted(),
                                 comma ? ", with a decimal point and no comma" : ""));
  }
  return number + 0.0;  // Not -0, which would print and hash differently.
}

}  // namespace limen

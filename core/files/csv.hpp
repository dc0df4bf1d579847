#pragma once

#include <string>
#include <string_view>

namespace limen {

/// A field that stays text in a spreadsheet, whatever it holds.
std::string csvText(std::string_view text);

/// Whole numbers in full, others to seven digits, and nothing for NaN.
std::string csvNumber(double number);

}  // namespace limen

#pragma once

#include <string>
#include <string_view>

#include "core/files/position.hpp"

namespace limen {

/// Without this at its start, a spreadsheet misreads letters beyond ASCII.
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
bool isAscii(std::string_view text);

/// The fields that say which image a row is about. A page of 0 is left empty.
constexpr std::string_view kPlaceColumns = "input,page,series,channel,z,time";
std::string csvPlace(std::string_view input, int page, const Position& position);

/// A field that stays text in a spreadsheet, whatever it holds.
std::string csvText(std::string_view text);

/// Whole numbers in full, others to seven digits, and nothing for NaN.
std::string csvNumber(double number);

}  // namespace limen

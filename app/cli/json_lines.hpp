#pragma once

#include <nlohmann/json.hpp>

#include "core/files/calibration.hpp"

namespace limen::cli {

using Json = nlohmann::ordered_json;

/// To standard output, at once.
void printLine(const Json& json);
/// Whole numbers have no point, and NaN is null.
Json jsonOf(double number);
Json jsonOf(const std::optional<PixelSize>& size);
void reportFailure(const std::string& input, const std::string& error, bool json);

}  // namespace limen::cli

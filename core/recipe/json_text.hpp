#pragma once

#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

namespace limen {

// What recipes and lessons share. These throw UsageError.

using Json = nlohmann::ordered_json;

/// Allows comments and a byte order mark. `watch` is told of each piece, and of its line.
Json parseJson(
    std::string_view text, std::string_view what,
    const std::function<void(int depth, Json::parse_event_t, const Json&, int line)>& watch = {});

void checkFormat(const Json& json, std::string_view what, int newest);

/// A field of the same JSON type as `fallback`, which is returned if the field is absent.
Json fieldOf(const Json& object, const char* key, Json fallback);
std::vector<std::string> namesIn(const Json& object, const char* key,
                                 const Json& fallback = Json::array());
/// A number or a word, as users would type it.
std::string typedText(const Json& value);
/// `visit` is told of each key before it is checked.
void allowOnly(const Json& object, std::string_view what, const std::vector<std::string_view>& keys,
               const std::function<void(const std::string&)>& visit = {});

}  // namespace limen

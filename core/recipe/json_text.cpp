#include "core/recipe/json_text.hpp"

#include <algorithm>
#include <format>
#include <set>
#include <sstream>

#include "core/errors.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {

Json parseJson(std::string_view text, std::string_view what,
               const std::function<void(int, Json::parse_event_t, const Json&, int)>& watch) {
  constexpr int kDeepest = 8;
  if (text.size() > kMaxRecipeBytes)
    throw UsageError(std::format("a {} can be at most {} bytes", what, kMaxRecipeBytes));
  if (text.contains('\0'))
    throw UsageError(
        std::format("a {} is UTF-8 text: if this is UTF-16, save it again as UTF-8", what));
  std::istringstream stream{std::string(text)};
  std::size_t counted = 0;
  int line = 1;
  std::vector<std::set<std::string>> keys;
  const auto note = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    for (const std::size_t end = stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
         counted < end; ++counted)
      line += text[counted] == '\n' ? 1 : 0;
    if (depth > kDeepest)
      throw UsageError(std::format("the JSON is nested too deeply to be a {}", what));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second)
      throw UsageError(std::format("line {}: {} is given twice: keep one", line, parsed.dump()));
    if (watch) watch(depth, event, parsed, line);
    return true;
  };
  try {
    return Json::parse(stream, note, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw UsageError(std::format("not valid JSON:{}", message.substr(message.find(']') + 1)));
  }
}

void checkFormat(const Json& json, std::string_view what, int newest) {
  if (!json.is_object() || !json.contains("format") || !json["format"].is_number() ||
      json["format"] < 1)
    throw UsageError(
        std::format("not a Limen {}: it should start with \"format\": {}", what, newest));
  if (json["format"] > newest)
    throw UsageError(
        std::format("the {} has format {}, and this Limen reads up to {}: update Limen", what,
                    json["format"].dump(), newest));
}

Json fieldOf(const Json& object, const char* key, Json fallback) {
  if (!object.contains(key)) return fallback;
  if (object[key].type() != fallback.type())
    throw UsageError(std::format("\"{}\" must be a JSON {}, not {}", key, fallback.type_name(),
                                 object[key].type_name()));
  return object[key];
}

std::vector<std::string> namesIn(const Json& object, const char* key, const Json& fallback) {
  const Json list = fieldOf(object, key, fallback);
  if (!std::ranges::all_of(list, [](const Json& item) { return item.is_string(); }))
    throw UsageError(std::format("\"{}\" must be a list of names in quotes", key));
  return list;
}

std::string typedText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void allowOnly(const Json& object, std::string_view what, const std::vector<std::string_view>& keys,
               const std::function<void(const std::string&)>& visit) {
  if (!object.is_object())
    throw UsageError(std::format("a {} must be a JSON object in {{ }}", what));
  for (const auto& item : object.items()) {
    if (visit) visit(item.key());
    if (!std::ranges::contains(keys, item.key()))
      throwUnknown(std::format("{} field", what), item.key(), keys);
  }
}

}  // namespace limen

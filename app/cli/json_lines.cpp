#include "app/cli/json_lines.hpp"

#include <cmath>
#include <print>

namespace limen::cli {

void printLine(const Json& json) {
  std::println("{}", json.dump(-1, ' ', false, Json::error_handler_t::replace));
  std::fflush(stdout);
}

Json jsonOf(double number) {
  if (std::isnan(number)) return nullptr;
  return number == std::floor(number) && std::abs(number) < 0x1p53
             ? Json(static_cast<std::int64_t>(number))
             : Json(number);
}

Json jsonOf(const std::optional<PixelSize>& size) {
  return size ? Json{{"x", size->x}, {"y", size->y}, {"unit", size->unit}} : Json();
}

void reportFailure(const std::string& input, const std::string& error, bool json) {
  std::println(stderr, "limen: {}", error);
  if (json) printLine({{"input", input}, {"error", error}});
}

}  // namespace limen::cli

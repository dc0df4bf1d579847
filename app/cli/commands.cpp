#include "app/cli/commands.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "core/errors.hpp"
#include "core/files/recipe_file.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/recipe_json.hpp"
#include "core/stage/reference.hpp"

namespace limen::cli {
namespace {

using Json = nlohmann::ordered_json;

void printLine(const Json& json) {
  fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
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

Json jsonOf(const PageOutcome& outcome) {
  Json values = Json::object();
  for (const auto& [key, value] : outcome.figures) values[key] = jsonOf(value);
  return {{"input", outcome.input},
          {"page", outcome.page},
          {"width", outcome.info.size.width},
          {"height", outcome.info.size.height},
          {"backend", outcome.computedIn == Memory::Host ? "cpu" : "cuda"},
          {"pixel_size", jsonOf(outcome.info.pixelSize)},
          {"values", values},
          {"outputs", outcome.outputs},
          {"notices", outcome.notices},
          {"compute_ms", outcome.computeMilliseconds}};
}

void reportFailure(const std::filesystem::path& input, const std::string& error, bool json) {
  fmt::print(stderr, "limen: {}\n", error);
  if (json) printLine({{"input", input}, {"error", error}});
}

void printProgress(const PageOutcome& outcome) {
  std::string line = outcome.input.string();
  if (outcome.pageCount > 1) line += fmt::format(" page {}", outcome.page);
  const char* separator = " ->";
  for (const std::filesystem::path& output : outcome.outputs)
    line += fmt::format("{} {}", std::exchange(separator, ","), output.string());
  for (const auto& [key, value] : outcome.figures)
    line += fmt::format("  {}={}", key, std::isnan(value) ? "none" : fmt::format("{}", value));
  fmt::print(stderr, "{}\n", line);
  for (const std::string& notice : outcome.notices) fmt::print(stderr, "  {}\n", notice);
}

void printInfo(const std::filesystem::path& path, bool json) {
  ImageFile file(path);
  // Decoding is the only way to know that the file is whole.
  const PageInfo page = file.read(0).info;
  const std::optional<PixelSize>& size = page.pixelSize;
  if (json) {
    printLine({{"input", path},
               {"width", page.size.width},
               {"height", page.size.height},
               {"type", nameOf(page.type)},
               {"channels", page.channels},
               {"pages", file.pageCount()},
               {"pixel_size", jsonOf(size)},
               {"pixel_size_origin", size ? Json(size->origin) : Json()}});
    return;
  }
  fmt::print("{}: {} x {}, {} {}, {} {}, {}\n", path.string(), page.size.width, page.size.height,
             nameOf(page.type), page.channels == 1 ? "gray" : "RGB", file.pageCount(),
             file.pageCount() == 1 ? "page" : "pages",
             size ? fmt::format("pixels of {} x {} {} (from {})", size->x, size->y, size->unit,
                                size->origin)
                  : "no pixel size");
}

}  // namespace

ExitStatus run(const BatchJob& job, bool json) {
  int done = 0;
  int failed = 0;
  const std::string where = runBatch(job, [&](const PageOutcome& outcome) {
    if (!outcome.error.empty()) {
      ++failed;
      return reportFailure(outcome.input, outcome.error, json);
    }
    ++done;
    json ? printLine(jsonOf(outcome)) : printProgress(outcome);
  });
  if (done > 0)
    fmt::print(stderr, "{} done {}.{}\n", done, where,
               failed > 0 ? fmt::format(" {} failed.", failed) : "");
  return failed == 0 ? kAllDone : kSomeFailed;
}

ExitStatus info(const std::vector<std::filesystem::path>& files, bool json) {
  ExitStatus status = kAllDone;
  for (const std::filesystem::path& path : files) {
    try {
      printInfo(path, json);
    } catch (const FileError& error) {
      reportFailure(path, error.what(), json);
      status = kSomeFailed;
    }
  }
  return status;
}

void stages(const std::string& type) {
  fmt::print("{}", type.empty() ? stageReference() : referenceOf(stageTypeNamed(type)));
}

void recipes(const std::string& name, const std::vector<std::string>& settings) {
  if (!name.empty()) return fmt::print("{}", toJson(recipeWith(name, settings)));
  for (const BuiltinRecipe& recipe : builtinRecipes())
    fmt::print("{:<19}{}\n", recipe.name, recipe.summary);
}

void devices() {
  fmt::print("cpu   {}\n", makeCpuBackend()->description());
  const auto reason = whyNoCuda();
  fmt::print("cuda  {}\n", reason ? "unavailable: " + *reason : makeCudaBackend()->description());
}

void sheet(const Recipe& recipe, const std::filesystem::path& image, const std::string& figure) {
  const std::filesystem::path studio =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("limen-studio");
  execl(studio.c_str(), studio.c_str(), "--paint-sheet", toJson(recipe).c_str(), image.c_str(),
        figure.c_str(), nullptr);
  throw std::system_error(errno, std::generic_category(),
                          fmt::format("cannot start '{}', which draws sheets", studio.string()));
}

Recipe recipeWith(const std::string& nameOrPath, const std::vector<std::string>& settings) {
  Recipe recipe = findRecipe(nameOrPath);
  for (const std::string& setting : settings) recipe.set(setting);
  recipe.check();
  return recipe;
}

}  // namespace limen::cli

#include "app/cli/commands.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <format>
#include <nlohmann/json.hpp>
#include <print>

#include "app/cli/json_lines.hpp"
#include "core/errors.hpp"
#include "core/explain/explanation.hpp"
#include "core/files/recipe_file.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/recipe_json.hpp"
#include "core/stage/reference.hpp"
#include "core/text.hpp"

namespace limen::cli {
namespace {

Port resultOf(const Recipe& recipe, const std::string& stage) {
  return stage.empty() ? recipe.firstResult() : recipe.portNamed(stage);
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
  std::println("{}: {} x {}, {} {}, {} {}, {}", path.string(), page.size.width, page.size.height,
               nameOf(page.type), page.channels == 1 ? "gray" : "RGB", file.pageCount(),
               file.pageCount() == 1 ? "page" : "pages",
               size ? std::format("pixels of {} x {} {} (from {})", exactNumber(size->x),
                                  exactNumber(size->y), size->unit, size->origin)
                    : "no pixel size");
}

}  // namespace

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
  std::print("{}", type.empty() ? stageReference() : referenceOf(stageTypeNamed(type)));
}

void recipes(const std::string& name, const std::vector<std::string>& settings) {
  if (!name.empty()) return std::print("{}", toJson(recipeWith(name, settings)));
  for (const BuiltinRecipe& recipe : builtinRecipes())
    std::println("{:<19}{}", recipe.name, recipe.summary);
}

void devices() {
  std::println("cpu   {}", makeCpuBackend()->description());
  const auto reason = whyNoCuda();
  std::println("cuda  {}", reason ? "unavailable: " + *reason : makeCudaBackend()->description());
}

void explain(const Recipe& recipe, const std::string& stage, const std::filesystem::path& image,
             int page, Point pixel, bool json) {
  Engine engine(makeCpuBackend(), {.cacheBytes = SIZE_MAX});
  const Explanation why =
      Explanation::of(engine, recipe, Source(ImageFile(image).read(page - 1).image),
                      resultOf(recipe, stage), pixel);
  std::print("{}", json ? why.json() + '\n' : why.text());
}

void exportProgram(const Recipe& recipe, const std::string& stage, Language language,
                   const std::filesystem::path& image) {
  const Port port = resultOf(recipe, stage);
  RunResult run;
  if (!image.empty())
    run = Engine(makeCpuBackend()).run(recipe, Source(ImageFile(image).read(0).image), {&port, 1});
  std::print("{}", programFor(recipe, port, language, run));
}

void sheet(const Recipe& recipe, const std::filesystem::path& image, const std::string& figure) {
  const std::filesystem::path studio =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("limen-studio");
  execl(studio.c_str(), studio.c_str(), "--paint-sheet", toJson(recipe).c_str(), image.c_str(),
        figure.c_str(), nullptr);
  throw std::system_error(errno, std::generic_category(),
                          std::format("cannot start '{}', which draws sheets", studio.string()));
}

Recipe recipeWith(const std::string& nameOrPath, const std::vector<std::string>& settings) {
  Recipe recipe = findRecipe(nameOrPath);
  for (const std::string& setting : settings) recipe.set(setting);
  recipe.check();
  return recipe;
}

}  // namespace limen::cli

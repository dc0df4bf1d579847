#include <algorithm>
#include <format>

#include "tests/fuzz/parsers.hpp"

#include <sys/mman.h>

#include "core/errors.hpp"
#include "core/files/atomic_file.hpp"
#include "core/files/image_file.hpp"
#include "core/files/tiff_description.hpp"
#include "core/files/whole_file.hpp"
#include "core/lessons/lesson.hpp"
#include "core/recipe/builtin.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen::testing {
namespace {

enum Parser : char { kRecipe, kSetting, kLesson, kDescription, kTiff, kParsers };

void feedRecipe(const Recipe& recipe) {
  recipe.problems();
  const std::string json = toJson(recipe);
  if (toJson(recipeFromJson(json)) != json)
    throw std::logic_error("this does not read back: " + json);
}

void feedDescription(std::string_view text) {
  const TiffDescription description(text, "a.ome.tif");
  for (const int page : {0, 1, 7, 999999}) {
    description.positionOf(page);
    description.omePixelSizeOf(page);
  }
}

void feedTiff(std::string_view bytes) {
  const Descriptor memory(memfd_create("fuzz", MFD_CLOEXEC));
  if (!bytes.starts_with("II") && !bytes.starts_with("MM")) return;
  if (!memory.write(bytes)) throw std::logic_error("no room for the input");
  ImageFile file(std::format("/proc/self/fd/{}", memory.number()));
  file.embeddedRecipe();
  // Larger ones are lawful, but slow.
  if (file.info(file.pageCount() - 1).size.pixels() < (1 << 18)) file.read(file.pageCount() - 1);
}

}  // namespace

void feedParser(std::string_view bytes) try {
  if (bytes.empty()) return;
  const std::string_view rest = bytes.substr(1);
  switch (static_cast<unsigned char>(bytes.front()) % kParsers) {
    case kRecipe: return feedRecipe(recipeFromJson(rest));
    case kSetting: {
      static const Recipe kCount = builtinRecipe("count");
      Recipe recipe = kCount;
      recipe.set(rest);
      return feedRecipe(recipe);
    }
    case kLesson:
      // The files that it names are not its own parser's work.
      if (!rest.contains("..") && rest.find_first_of("/\\") == std::string_view::npos)
        Lesson::fromJson(rest, "no-such-folder");
      return;
    case kDescription: return feedDescription(rest);
    default: return feedTiff(rest);
  }
} catch (const UsageError&) {
  return;  // A clear refusal is a pass.
} catch (const FileError&) {
  return;
}

std::vector<std::string> parserSeeds() {
  const auto seed = [](Parser parser, std::string_view bytes) {
    return std::string(1, parser).append(bytes);
  };
  std::vector<std::string> seeds{
      seed(kSetting, "blur.sigma=2.5"), seed(kSetting, "objects.filter=area"),
      seed(kSetting, "threshold.level=auto"),
      seed(kDescription,
           "ImageJ=1.54f\nimages=24\nchannels=2\nslices=3\nframes=4\nunit=micron\ncf=0\nc0=-32768."
           "0\nc1=1.0\n"),
      seed(
          kDescription,
          R"(<?xml version="1.0"?><OME><Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="3" SizeT="2" PhysicalSizeX="0.5" PhysicalSizeY="0.5" PhysicalSizeXUnit="nm">)"
          R"(<Channel Name="DAPI" SamplesPerPixel="1"/><TiffData IFD="1" FirstZ="1" PlaneCount="4"><UUID FileName="a.ome.tif"/></TiffData></Pixels></Image></OME>)")};
  for (const BuiltinRecipe& recipe : builtinRecipes()) seeds.push_back(seed(kRecipe, recipe.json));
  for (const auto& [parser, folder, ending] :
       {std::tuple(kLesson, "resources/lessons", ".lesson"), {kTiff, "tests/data/forms", ".tif"}}) {
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.path().extension() == ending)
        seeds.push_back(seed(parser, readStart(entry.path(), 1 << 20)));
    }
  }
  std::ranges::sort(seeds);
  return seeds;
}

}  // namespace limen::testing

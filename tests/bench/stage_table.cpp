#include <format>
#include <print>

#include "tests/bench/stage_table.hpp"

#include <opencv2/imgproc.hpp>

#include "core/analysis/samples.hpp"
#include "tests/support/images.hpp"
#include "tests/support/trial.hpp"

namespace limen::bench {
namespace {

enum class Given : std::uint8_t { Photo, DeepPhoto, FloatPhoto, Mask, Field };

struct StageWork {
  std::string name;
  /// Empty for the count recipe.
  std::string type;
  std::vector<std::string> settings{};
  Given given = Given::Photo;
  std::string call = type;
  int window = 0;
  /// Where the time depends much on what the photo shows.
  bool onEveryPhoto = false;

  Size size() const { return given == Given::Field ? Size{2048, 2048} : Size{3840, 2160}; }

  Recipe recipe() const {
    if (type.empty()) return builtinRecipe("count");
    Recipe line = type == "score" ? testing::lineOf({"threshold", type}, {"threshold.level=0"})
                                  : testing::lineOf({type}, {});
    for (const std::string& setting : settings) line.set(std::format("{}.{}", type, setting));
    if (window > 0) line.set(std::format("{}.size={}", type, window));
    line.results = {line.nameOf({type, 0})};
    return line;
  }
};

std::vector<StageWork> stageWorks() {
  std::vector<StageWork> works{
      {"Crop", "crop", {"left=1", "top=1"}},
      {"Invert", "invert"},
      {"Remove hot pixels", "spikes"},
      {"CLAHE", "clahe"},
      {"Flatten by a surface", "flatten", {}, Given::Photo, ""},
      {"Manual threshold", "threshold", {"level=100"}, Given::Photo, "manual"},
      {"Triangle threshold", "threshold", {"method=triangle"}},
      {"Three classes", "classes"},
      {"Three classes, uint16", "classes", {}, Given::DeepPhoto},
      {"Four classes, uint16", "classes", {"count=4"}, Given::DeepPhoto},
      {"Five classes", "classes", {"count=5"}},
      {"Five classes, uint16", "classes", {"count=5"}, Given::DeepPhoto, "", 0, true},
      {"Per-tile Otsu", "tiles"},
      {"Fill holes", "fill", {}, Given::Mask},
      {"Remove small", "small", {"min_area=50"}, Given::Mask},
      {"Clear border", "border", {}, Given::Mask},
      {"And", "logic", {}, Given::Mask},
      {"Distance", "distance", {}, Given::Mask},
      {"Split", "split", {}, Given::Mask},
      {"Half-height outline", "outline", {}, Given::Mask},
      {"Objects", "objects", {}, Given::Mask},
      {"Score", "score", {}, Given::Mask}};
  for (const char* method : {"yen", "li", "isodata", "mean", "max-entropy", "moments", "huang"})
    works.push_back({std::format("Threshold by {}, uint16", method),
                     "threshold",
                     {std::format("method={}", method)},
                     Given::DeepPhoto,
                     ""});
  const auto addWindows = [&](const StageWork& work, std::initializer_list<int> windows) {
    for (const int window : windows) {
      works.push_back(work);
      works.back().name += std::format(", window {}", window);
      works.back().window = window;
    }
  };
  addWindows({"Flatten", "flatten", {"foreground=bright"}}, {51});
  addWindows({"Median", "median"}, {3, 5, 9, 15});
  addWindows({"Erode", "morphology", {"operation=erode"}, Given::Mask, "erode"}, {3, 15, 151, 501});
  // NPP would take minutes for the widest.
  addWindows({"Erode", "morphology", {"operation=erode"}, Given::Mask, ""}, {1001});
  addWindows({"Dilate", "morphology", {"operation=dilate"}, Given::Mask, "dilate"}, {3, 15});
  addWindows({"Open", "morphology", {"operation=open"}, Given::Mask, "open"}, {3, 15});
  addWindows({"Close", "morphology", {"operation=close"}, Given::Mask, "close"}, {3, 15});
  addWindows({"Niblack", "local", {"method=niblack"}, Given::Photo, "niblack"}, {31});
  addWindows({"Sauvola", "local", {}, Given::Photo, "sauvola"}, {31, 151, 501, 1001});
  addWindows({"Adaptive mean", "local", {"method=mean", "offset=5"}, Given::Photo, "mean"},
             {31, 151});
  addWindows({"Adaptive mean", "local", {"method=mean", "offset=5"}, Given::Photo, ""}, {1001});
  for (const auto& [given, type] :
       {std::pair{Given::DeepPhoto, ", uint16"}, {Given::FloatPhoto, ", float32"}}) {
    const auto named = [&](const char* name) { return std::string(name) + type; };
    works.push_back({named("Remove hot pixels"), "spikes", {}, given});
    works.push_back({named("CLAHE"), "clahe", {}, given});
    works.push_back({named("Flatten by a surface"), "flatten", {}, given, ""});
    addWindows({named("Median"), "median", {}, given}, {3, 5});
    addWindows({named("Erode"), "morphology", {"operation=erode"}, given, "erode"}, {3, 15});
    addWindows({named("Sauvola"), "local", {}, given, ""}, {31, 1001});
    addWindows({named("Adaptive mean"), "local", {"method=mean"}, given, ""}, {31});
  }
  works.push_back({"The count recipe, uint16", "", {}, Given::Field, "count"});
  return works;
}

Image inputOf(const StageWork& work, const Picture& photo) {
  cv::Mat pixels;
  if (work.given == Given::Field) {
    const char* data = std::getenv("LIMEN_TEST_DATA");
    const Image field = data != nullptr
                            ? testing::readImage(std::format("{}/truth/nuclei_dense16.tif", data))
                            : testing::sample("coins.png");
    tiled(testing::matOf(field), work.size()).convertTo(pixels, CV_16U);
    return testing::imageOf(pixels);
  }
  if (work.given == Given::DeepPhoto) {
    tiled(photo.rgb, work.size()).convertTo(pixels, CV_16U, 257);
  } else if (work.given == Given::FloatPhoto) {
    tiled(photo.rgb, work.size()).convertTo(pixels, CV_32F, 1.0 / 255);
  } else {
    pixels = tiled(photo.rgb, work.size());
  }
  cv::cvtColor(pixels, pixels, cv::COLOR_RGB2GRAY);
  if (work.given == Given::Mask) cv::threshold(pixels, pixels, 0, 255, cv::THRESH_OTSU);
  return testing::imageOf(pixels);
}

/// `agreed` is the result of the first device to be timed.
void printStageRow(Device& device, const StageWork& work, const Picture& photo, Image& agreed) {
  const Image input = inputOf(work, photo);
  const Recipe recipe = work.recipe();
  const Image result = testing::Trial(device.engine, Source(input, input), recipe,
                                      recipe.results)[recipe.results[0]];
  if (const std::string how = agreed ? testing::difference(result, agreed) : ""; !how.empty())
    throw std::runtime_error(std::format("{} differs on {}: {}", work.name, device.name, how));
  agreed = result;

  const std::vector<Image> copies = device.copiesOf(input);
  // In turns, as a machine's speed drifts by more than the quickest stages differ.
  constexpr int kMostTurns = 7;
  constexpr double kMostMilliseconds = 60;
  std::vector<double> limens;
  std::vector<double> peers;
  std::vector<double> floors;
  std::string peerName;
  for (double spent = 0; limens.size() < kMostTurns && spent < kMostMilliseconds;) {
    limens.push_back(device.milliseconds(recipe, copies));
    std::tie(peers.emplace_back(), peerName) = device.fastestPeer(
        {.chain = Chain::Stage, .window = work.window, .call = work.call}, copies);
    floors.push_back(device.floorMilliseconds(input.bytes() + result.bytes()));
    spent += std::fmax(limens.back(), peers.back());
  }
  const double limen = medianOf(limens);
  const double peer = peerName.empty() ? kNaN : medianOf(peers);
  std::println("| {} | {} | {} | {} | {} | {} |", device.name,
               work.onEveryPhoto ? work.name + ", " + photo.name : work.name, duration(limen),
               std::isnan(peer) ? "" : duration(peer) + ", " + peerName, factor(peer / limen),
               factor(limen / medianOf(floors)));
  std::fflush(stdout);
}

}  // namespace

void printStageTable(std::span<Device> devices, const QRegularExpression& only,
                     std::span<const Picture> photos) {
  std::println("\n| On | Stage | Limen | Peer | Ratio | Over floor |\n|---|---|--:|--:|--:|--:|");
  for (const StageWork& work : stageWorks()) {
    for (const Picture& photo : work.onEveryPhoto ? photos : photos.first(1)) {
      Image agreed;
      for (Device& device : devices) {
        if (device.isChosen(only, "Stage " + work.name, work.size()))
          printStageRow(device, work, photo, agreed);
      }
    }
  }
}

}  // namespace limen::bench

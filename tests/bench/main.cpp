// Times Limen beside its peers, and prints Markdown tables. The method is in
// docs/performance.md.

#include <hwy/targets.h>

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QRegularExpression>
#include <print>

#include "app/exit_status.hpp"
#include "tests/bench/stage_table.hpp"
#include "tests/bench/workloads.hpp"
#include "tests/support/images.hpp"

namespace limen::bench {
namespace {

struct Measurement {
  std::string picture;
  double limen = 0;
  double peer = kNaN;  ///< The fastest one.
  std::string peerName = "none";
  int differing = 0;
};

Measurement measure(Device& device, const Workload& work, const Picture& picture) {
  Backend& backend = device.engine.backend();
  const Image input = work.input(picture);
  const std::vector<Image> copies = device.copiesOf(input);
  const Recipe recipe = work.recipe();
  const std::vector<Port> wanted = recipe.portsNamed(recipe.results);

  Measurement result{picture.name};
  Task task = work.task;
  {
    const RunResult run = device.engine.run(recipe, Source(copies[0]), wanted);
    if (work.automatic) task.low = run.stages.back()->figure("low");
    if (work.automatic) task.high = run.stages.back()->figure("high");
    result.differing = cv::countNonZero(testing::matOf(backend.download(run.values[0].image)) !=
                                        work.expected(input, task));
  }
  result.limen = device.milliseconds(recipe, copies);
  if (work.hasPeer()) std::tie(result.peer, result.peerName) = device.fastestPeer(task, copies);
  return result;
}

/// Returns how many pixels differ from the reference.
int printRow(Device& device, const Workload& work, const std::vector<Picture>& allPhotos,
             bool eachPicture) {
  hwy::SetSupportedTargetsForTest(work.avx2Only ? HWY_AVX2 : 0);
  const std::vector<Picture> pictures = work.pictures(allPhotos);
  double limen = 1;
  double peer = 1;
  int differing = 0;
  std::optional<Measurement> worst;
  for (const Picture& picture : pictures) {
    const Measurement one = measure(device, work, picture);
    if (eachPicture)
      std::println(stderr, "  {}: {} against {}", one.picture, duration(one.limen),
                   duration(one.peer));
    limen *= std::pow(one.limen, 1.0 / static_cast<double>(pictures.size()));
    peer *= std::pow(one.peer, 1.0 / static_cast<double>(pictures.size()));
    differing += one.differing;
    if (!worst || one.peer / one.limen < worst->peer / worst->limen) worst = one;
  }
  const int inputBytes =
      (work.gray || work.task.chain == Chain::Labels ? 1 : 3) * bytesOf(work.type);
  const std::size_t bytes =
      work.size.pixels() * (inputBytes + (work.task.chain == Chain::Labels ? 4 : 1));
  const double floor = device.floorMilliseconds(bytes);
  const double perPixel = limen / static_cast<double>(work.size.pixels());
  const double baseline =
      device.baselinePerPixel.try_emplace(work.task.chain, perPixel).first->second;
  const Measurement& least = worst.value();
  const bool compared = !std::isnan(peer);
  std::print(
      "| {} | {} | {}x{} | {} | {} | {} | {} | {} | {} | {} |\n", device.name, work.name,
      work.size.width, work.size.height, duration(limen),
      compared ? duration(peer) + ", " + least.peerName : "", factor(peer / limen),
      compared && pictures.size() > 1 ? factor(least.peer / least.limen) + " " + least.picture : "",
      factor(limen / floor), factor(perPixel / baseline), differing);
  std::fflush(stdout);
  return differing;
}

int run(const QCoreApplication& application) {
  QCommandLineParser options;
  options.addHelpOption();
  options.addOptions({{"only", "Only rows that match, as in 'GPU Otsu chain 3840x2160'.", "regex"},
                      {"python", "A Python with OpenCV, as a second CPU peer.", "program"},
                      {"each", "Also print the time of each photo."}});
  options.process(application);
  const QRegularExpression only(options.value("only"));
  const std::vector<Picture> allPhotos = photos();
  std::vector<Device> all = Device::all(options.value("python").toStdString());
  const bool hasAvx2 = (hwy::SupportedTargets() & HWY_AVX2) != 0;

  std::print(
      "\n| On | Work | Size | Limen | Peer | Ratio | Worst photo | Over floor | Cost per pixel | "
      "Pixels differing |\n|---|---|---|--:|--:|--:|---|--:|--:|--:|\n");
  int differing = 0;
  for (Device& device : all) {
    for (const Workload& work : workloads()) {
      if (!device.isChosen(only, work.name, work.size) ||
          (work.avx2Only && (device.threads == 0 || !hasAvx2)))
        continue;
      differing += printRow(device, work, allPhotos, options.isSet("each"));
    }
  }
  hwy::SetSupportedTargetsForTest(0);
  printStageTable(all, only, allPhotos);
  return differing == 0 ? 0 : 1;
}

}  // namespace
}  // namespace limen::bench

int main(int argc, char** argv) {
  return limen::reportingErrors([&] { return limen::bench::run(QCoreApplication(argc, argv)); });
}
